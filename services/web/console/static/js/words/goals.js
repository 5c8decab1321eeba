export default {
  "mode.goal": ["A goal", "目标"],
  "kind.goal": ["Goal", "目标"],
  "result.setback": ["failed", "失败"],

  "goal.placeholder": ["Make the room comfortable for reading", "把房间调得适合看书"],
  "goal.start": ["Start on {name}", "让 {name} 开始"],
  "goal.intro": [
    "A model tries one step at a time, and plans again after each. There is no rehearsal: the robot begins as soon as it is free.",
    "模型每次试一步，看了结果再重新规划。目标没有排练：机器人一有空就会开始。",
  ],
  "goal.queued": ["Waiting for the robot", "正在等待机器人"],
  "goal.thinking": ["Waiting for the model", "正在等待模型"],
  "goal.reading": ["Reading the sensors", "正在读取传感器"],
  "goal.preparing": ["Getting ready", "正在准备"],
  "goal.resting": ["Finishing", "正在收尾"],
  "goal.proposed": ["The model proposes: {orders}", "模型提议：{orders}"],
  "goal.refused": ["Refused, and sent back to the model", "未通过，已退回给模型"],
  "goal.result": ["{order}: {result}", "{order}：{result}"],
  "goal.readings": ["Readings", "读数"],
  "goal.report": ["The robot reports", "机器人报告"],
  "goal.answered": ["The model says: {answer}", "模型说：{answer}"],
};
