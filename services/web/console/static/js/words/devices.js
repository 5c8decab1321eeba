// Devices, readings, and trying a command again.

export default {
  retry: ["Try again", "继续执行"],
  "retry.meaning": ["Go on from the first unfinished step", "从第一个未完成的步骤继续"],
  "retry.queued": ["The unfinished steps are queued.", "未完成的步骤已加入队列。"],
  "retry.setAgain": [
    "The unfinished steps are queued. First, {names} will be set as before the interruption.",
    "未完成的步骤已加入队列。会先把 {names} 调回中断前的状态。",
  ],
  "retry.of": ["continues the one from {time}", "接续 {time} 的指令"],
  "retry.ofEarlier": ["continues an earlier one", "接续之前的指令"],
  "retry.done": ["tried again", "已继续执行"],
  "retry.origin": ["What was left of ", "接续的指令："],

  "readings.plot": [
    "{name}: {n} readings, between {low} and {high}",
    "{name}：共 {n} 个读数，最低 {low}，最高 {high}",
  ],
  "readings.table": ["Table of readings ({n})", "读数表（{n} 个）"],
  "readings.cut": ["{n} of {taken} readings are kept.", "共 {taken} 个读数，保留了其中 {n} 个。"],
  "readings.time": ["Time", "时间"],
  "readings.sensor": ["Sensor", "传感器"],
  "readings.value": ["Value", "数值"],

  "devices.title": ["Devices", "设备"],
  "devices.meaning": [
    "What this robot last set or read. A device may have changed since.",
    "这是机器人最近一次设置或读到的状态，设备之后可能已有变化。",
  ],
  "devices.away": [
    "The robot is offline, so any of this may have changed.",
    "机器人已离线，以下状态都可能已经改变。",
  ],
  "devices.unreached": [
    "The service cannot be reached, so any of this may have changed.",
    "连不上服务，以下状态都可能已经改变。",
  ],
  "devices.elsewhere": ["Elsewhere", "其他"],
  "devices.none": ["No report yet", "暂无记录"],
  "devices.on": ["On", "开"],
  "devices.off": ["Off", "关"],
  "devices.triggered": ["Triggered", "已触发"],
  "devices.read": ["Read", "已读取"],
  "devices.sent": ["Sent, not confirmed", "已发送，未经设备确认"],
  "devices.confirmed": ["Confirmed by the device", "设备已确认"],
  "devices.restored": ["Put back to its safe value", "已恢复为安全值"],
  "devices.unknown": ["Unknown", "未知"],
  "devices.brokeOff": ["Setting it ({setting}) broke off", "设置（{setting}）时中断"],
  "devices.unsafe": ["Not safe: check it", "未恢复安全值，请检查"],
  "devices.owed": ["Its safe value ({setting}) could not be sent", "安全值（{setting}）未能送达"],
  "devices.justNow": ["just now", "刚刚"],
  "devices.stale": ["may be out of date", "可能已过时"],
};
