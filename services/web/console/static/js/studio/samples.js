// Each title and text is [English, Chinese]. One that `needs` a sensor is for robots that have it.

export const SAMPLES = [
  {
    title: ["The lost kite", "风筝不见了"],
    text: [
      "Mia ran up the hill with her new kite. Suddenly the string snapped, and she stepped back in fright. She looked everywhere, then sat down and cried. An old gardener brought the kite back, and Mia thanked him warmly. She waved goodbye, happy again.",
      "朵朵拿着新风筝跑上山坡。突然，线断了，她吓得连连后退。她四处寻找，最后伤心地蹲在地上哭了。一位老爷爷把风筝送了回来，朵朵连声道谢。她开心地向老爷爷挥手告别。",
    ],
  },
  {
    title: ["First flight", "小鸟学飞"],
    text: [
      "A little bird hid in the nest, afraid of the wind. Her mother called to her from the next tree. Nervously she walked to the end of the branch. Then she spread her wings and flew over the forest! That evening all the birds danced for joy.",
      "小鸟害怕大风，躲在窝里不敢出来。妈妈在对面的树上呼唤它。它紧张地走到树枝尽头。终于，它张开翅膀，飞过了整片森林！傍晚，鸟儿们高兴地跳起舞来。",
    ],
  },
  {
    title: ["A command", "一句指令"],
    text: ["Wave twice, then shake your head", "先挥手两次，然后摇头"],
  },
  {
    title: ["A routine", "循环任务"],
    text: ["Repeat 3 times: wave, wait 2 seconds", "重复3次，挥手，等待2秒"],
  },
  {
    title: ["A sensor", "读传感器"],
    needs: "voltage",
    text: [
      "Every 2 seconds, read the voltage. If it is above 3 V, turn the light on, otherwise turn the light off.",
      "每隔2秒，读取电压，若大于3V，开灯，否则，关灯",
    ],
  },
];

/** Whether a person would miss it. */
export const isOwnText = (text) => Boolean(text.trim()) && !SAMPLES.some((sample) => sample.text.includes(text));
