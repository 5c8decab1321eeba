export default {
  "nav.talk": ["Talk", "对话"],
  "talk.title": ["Talk to the robot", "和机器人对话"],
  "talk.robot": ["Robot", "机器人"],
  "talk.log": ["The conversation", "对话内容"],
  "talk.empty": ["Ask something. For example:", "问点什么吧，比如："],
  "talk.example.abilities": ["What can you do?", "你会做什么？"],
  "talk.example.time": ["What time is it?", "现在几点了？"],
  "talk.example.story": ["Tell me a story", "讲个故事"],
  "talk.text": ["Your message", "你想说的话"],
  "talk.password": ["The password", "密码"],
  "talk.send": ["Send", "发送"],
  "talk.anew": ["Start anew", "重新开始"],
  "talk.you": ["You", "你"],
  "talk.youSaid": ["You, as it was heard", "你（语音识别）"],
  "talk.waiting": ["Waiting for the reply…", "正在等待回答……"],
  "talk.again": ["Send again", "再发一次"],
  "talk.edit": ["Edit", "修改"],
  "talk.hideNow": ["Private: hide it now", "私密内容：立即隐藏"],
  "talk.masked": ["Something private was said here. It is hidden.", "这里有一段私密对话，已隐藏。"],
  "error.talkUnanswered": [
    "No reply came, so the robot may or may not have got this. Sent again, it is acted on only once.",
    "没有收到回答，不确定机器人是否收到。再发一次也不会重复执行。",
  ],

  "talk.hold": ["Hold to talk", "按住说话"],
  "talk.howToHold": [
    "Hold the button, or Space while it has the focus, and let go to send. The sound is not kept.",
    "按住按钮说话（选中按钮后也可以按住空格键），松开即发送。录音不会保存。",
  ],
  "talk.opening": ["Opening the microphone…", "正在打开麦克风……"],
  "talk.recording": ["Listening. Let go to send, or press Esc to cancel.", "正在听。松开即发送，按 Esc 取消。"],
  "talk.hearing": ["Working out what you said…", "正在识别……"],
  "talk.noRecognizer": [
    "This service has no speech recogniser, so type for now. To talk, set RECOGNIZER_PROVIDER=whisper in .env and restart it.",
    "服务没有开启语音识别，请先打字。想用语音，请在 .env 中设置 RECOGNIZER_PROVIDER=whisper 并重启服务。",
  ],
  "talk.noRecognizerForPupil": [
    "This service has no speech recogniser, so please type.",
    "服务没有开启语音识别，请打字。",
  ],
  "talk.notSecure": [
    "The browser gives the microphone only to a secure page. Open this one over https, or as localhost on the service's own computer. Typing works here.",
    "浏览器只允许安全的页面使用麦克风。请通过 https 打开本页，或在运行服务的电脑上用 localhost 打开。打字不受影响。",
  ],
  "talk.oldBrowser": [
    "This browser cannot record. Type, or use a newer one.",
    "这个浏览器不能录音。请打字，或换用较新的浏览器。",
  ],
  "error.micRefused": [
    "This page may not use the microphone. Allow it in the browser's site settings, beside the address.",
    "本页没有使用麦克风的权限。请在地址栏旁的网站设置中允许。",
  ],
  "error.micMissing": [
    "No microphone could be opened. Plug one in, or close the program that is using it.",
    "打不开麦克风。请接上麦克风，或关闭正在占用它的程序。",
  ],
  "error.micTooShort": [
    "That was too short, and nothing was sent. Keep the button held while you speak.",
    "时间太短，没有发送。说话时请一直按住按钮。",
  ],
  "error.micSilent": [
    "No words were heard, so nothing was sent. Try again, closer to the microphone.",
    "没有听到说话声，所以没有发送。请靠近麦克风再试一次。",
  ],

  "talk.giveName": ["Give it a name", "给它起个名字"],
  "talk.nameIs": ["Its name: {name}", "它的名字：{name}"],
  "talk.wakeName": ["Wake name", "唤醒名"],
  "talk.misheardAs": ["Also misheard as, with commas", "常被听成（用逗号分隔）"],
  "talk.nameHint": [
    "It gives this as its name, and answers to it when it listens to the room. On this page you need not say it.",
    "它会用这个名字介绍自己；开启语音监听后，叫这个名字它就会回应。在本页对话不用叫名字。",
  ],
  "talk.saveName": ["Save the name", "保存名字"],
  "talk.named": ["It now answers to “{name}”.", "现在它叫“{name}”了。"],
  "talk.unnamed": ["It has no name of its own now.", "它现在没有自己的名字了。"],
};
