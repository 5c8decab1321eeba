// The service's error codes, then the console's own.
export default {
  "error.invalid_json": ["The request was not valid JSON.", "请求不是有效的 JSON。"],
  "error.invalid_request": ["A value is missing or wrong.", "有内容缺失或填写有误。"],
  "error.invalid_robot_id": [
    "A robot's id is 1 to 64 English letters, digits, _, . or -.",
    "机器人 ID 须为 1 到 64 个英文字母、数字或 _ . - 符号。",
  ],
  "error.api_key_required": [
    "That key is wrong. Check it and try again.",
    "密钥不正确，请核对后重试。",
  ],
  "error.robot_token_required": [
    "The robot's token is missing or wrong.",
    "机器人的令牌缺失或不正确。",
  ],
  "error.teachers_only": ["Only the teacher can do this.", "这件事只有老师才能做。"],
  "error.story_changed": [
    "Someone has changed this story meanwhile. Look at the newer one first.",
    "这个故事刚刚被别人修改过，请先看看新的版本。",
  ],
  "error.story_is_shipped": [
    "A story that comes with storymotion cannot be changed. Save a copy.",
    "自带的故事不能修改，请另存一份。",
  ],
  "error.ambiguous_story": [
    "Several stories have such a title. Give more of it.",
    "有好几个故事的标题都符合，请说得更完整一些。",
  ],
  "error.library_full": [
    "There is no room for this in the library. Delete some stories first.",
    "故事库放不下了，请先删除一些故事。",
  ],
  "error.too_many_keys": [
    "There are too many keys. Revoke some first.",
    "密钥太多了，请先撤销一些。",
  ],
  "error.cannot_retry": ["This command cannot be tried again.", "这条指令无法继续执行。"],
  "error.origin_refused": [
    "The service refuses pages from this address. Add it to CORS_ORIGINS.",
    "服务不接受来自这个地址的页面，请把它加入 CORS_ORIGINS。",
  ],
  "error.host_refused": [
    "The service does not know this host name. Use its IP address, or set ALLOWED_HOSTS.",
    "服务不认识这个主机名。请改用 IP 地址，或设置 ALLOWED_HOSTS。",
  ],
  "error.not_found": ["That is not there, or no longer.", "找不到该内容，它可能已被删除。"],
  "error.method_not_allowed": [
    "The route does not take this method.",
    "该接口不支持这种请求方法。",
  ],
  "error.robot_stopped": [
    "The robot is stopped. Press Resume, then send again.",
    "机器人已停止。请先点“恢复”，再重新发送。",
  ],
  "error.stale_stop": [
    "The robot has been stopped again meanwhile. Check that it is safe, then resume.",
    "机器人刚刚又被停止了一次。请确认安全后再恢复。",
  ],
  "error.cast_unavailable": [
    "A show needs all of its robots, and some are busy, stopped or away.",
    "演出需要所有机器人都到场，但有的正忙、已急停或不在线。",
  ],
  "error.robot_id_in_use": [
    "Another agent already runs the robot with this id.",
    "已有另一个 agent 在使用这个机器人 ID。",
  ],
  "error.command_cancelled": [
    "The command was cancelled while it was planned.",
    "命令在编排过程中被取消了。",
  ],
  "error.body_too_large": [
    "This is too large to send. Split it into parts.",
    "内容太大，请分成几部分发送。",
  ],
  "error.text_too_long": [
    "The text is over 20,000 characters. Shorten it, or split it.",
    "文字超过了 20000 字，请删减或分成几篇。",
  ],
  "error.unknown_profile": ["The service has no such robot model.", "服务里没有这个机型。"],
  "error.unknown_action": ["This robot model has no such action.", "这个机型没有该动作。"],
  "error.unknown_character": ["The story has no such character.", "故事里没有这个角色。"],
  "error.disabled_action": [
    "An action is disabled for this robot. Remove it, or allow it in the robot's settings.",
    "有动作已被这台机器人禁用。请删掉它，或在机器人设置里重新启用。",
  ],
  "error.limit_exceeded": [
    "This goes over a limit. Shorten it, or raise the limit.",
    "超出了限制。请缩短内容，或放宽限制。",
  ],
  "error.unsupported_command": [
    "The robot cannot do part of this. Reword it, or read it as a story.",
    "有一部分机器人做不到。请换个说法，或改为按故事理解。",
  ],
  "error.invalid_routine": [
    "The routine does not fit together. Check its loops and conditions.",
    "任务的结构有问题，请检查其中的循环和条件。",
  ],
  "error.invalid_plan": [
    "This plan does not fit this robot. Make the plan again for it.",
    "这份编排不适合这台机器人，请为它重新编排。",
  ],
  "error.needs_agent": [
    "This robot's program cannot run that. Connect the robot with this service's agent.pyz.",
    "这台机器人的程序执行不了它，请用本服务的 agent.pyz 连接机器人。",
  ],
  "error.needs_model": [
    "A goal needs a language model. Set DASHSCOPE_API_KEY or GOAL_PROVIDER in .env, and restart.",
    "目标需要大语言模型。请在 .env 中设置 DASHSCOPE_API_KEY 或 GOAL_PROVIDER，然后重启服务。",
  ],
  "error.queue_full": [
    "The robot's queue is full. Wait, or cancel some commands.",
    "机器人的队列已满。请稍等，或取消一些命令。",
  ],
  "error.rate_limited": [
    "Too many requests. Wait a minute, then try again.",
    "操作太频繁，请过一分钟再试。",
  ],
  "error.internal_error": [
    "The service hit a fault. Try again; its log says more.",
    "服务出错了。请重试，详情见服务日志。",
  ],
  "error.overloaded": ["The service is busy. Try again in a moment.", "服务正忙，请稍后再试。"],
  "error.store_unavailable": [
    "The service cannot reach Redis. If this lasts, run: {command} doctor",
    "服务连不上 Redis。如果一直如此，请运行 {command} doctor。",
  ],
  "error.unreadable_file": [
    "This file cannot be read. Save it as .docx or .txt, or paste its words.",
    "无法读取这个文件。请另存为 .docx 或 .txt，或直接粘贴文字。",
  ],
  "error.request_timeout": [
    "The request did not arrive in time. Check the Wi-Fi, then try again.",
    "请求超时了。请检查 Wi-Fi 后重试。",
  ],
  "error.needs_recognizer": [
    "The service has no speech recogniser. Type instead, or set RECOGNIZER_PROVIDER.",
    "服务没有启用语音识别。请改用打字，或者设置 RECOGNIZER_PROVIDER。",
  ],
  "error.recognizer_unavailable": [
    "The speech recogniser failed, or is not ready. Try again in a moment.",
    "语音识别出错了，或者还没准备好，请稍后再试。",
  ],
  "error.voice_unavailable": [
    "The service's voice failed, or is not ready. Try again in a moment.",
    "服务的语音出错了，或者还没准备好，请稍后再试。",
  ],

  "error.unknown": ["That did not work.", "操作没有成功。"],
  "error.offline": [
    "The service did not answer. Check the Wi-Fi, then try again.",
    "服务没有响应。请检查 Wi-Fi 后重试。",
  ],
  "error.unanswered": [
    "The service did not answer. Check the Wi-Fi and send again: it will not be performed twice.",
    "服务没有响应。请检查 Wi-Fi 后再发一次，不会重复表演。",
  ],
  "error.no_text": ["Write something first, or try a sample.", "请先写点内容，或者试试示例。"],
  "error.no_storage": [
    "To be a robot, this page needs the browser's storage. Allow site data, then try again.",
    "本页充当机器人需要使用浏览器存储。请允许网站保存数据后重试。",
  ],
  "error.file_too_large": [
    "{name} is too large: the limit is 20 MB.",
    "{name} 太大了，上限是 20 MB。",
  ],
  "error.file_unreadable": [
    "{name} cannot be read. Is it a folder?",
    "无法读取 {name}，它是不是文件夹？",
  ],
  "error.file_empty": ["{name} is empty.", "{name} 是空文件。"],
  "error.not_text": [
    "{name} is not text that can be read. Save it as .docx or .txt, or paste its words.",
    "{name} 不是能读取的文本。请另存为 .docx 或 .txt，或直接粘贴文字。",
  ],
  "error.not_a_plan": [
    "{name} is not a saved plan. Choose a file from “Save plan” or from {command} plan --json.",
    "{name} 不是编排文件。请选择用“保存编排”或 {command} plan --json 生成的文件。",
  ],
  "error.plan_version": [
    "{name} has format version {version}, which this storymotion cannot read. Update storymotion.",
    "{name} 的格式版本是 {version}，当前的 storymotion 无法读取，请先升级。",
  ],
  "error.plan_profile": [
    "{name} is for the robot model {profile}, which this service lacks.",
    "{name} 是为机型 {profile} 编排的，但服务里没有这个机型。",
  ],
  "error.plan_damaged": [
    "{name} is damaged. Make the plan again.",
    "{name} 的内容有误，请重新编排。",
  ],
};
