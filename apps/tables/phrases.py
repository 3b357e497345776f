"""What players may say at a table. No free text, and nothing about cards or sides: partners could signal."""

PHRASES: dict[str, str] = {
    "hello": "大家好，很高兴一起玩",
    "hurry": "快点吧，就等你了",
    "wait": "不好意思，稍等一下",
    "back": "我回来了，久等啦",
    "signal": "网不太好，多包涵",
    "thanks": "谢谢大家",
    "stay": "别走，再玩一会儿",
    "bye": "今天先到这儿，改天再玩",
    "smile": "😄",
    "laugh": "🤣",
    "tea": "🍵",
    "flower": "🌹",
    "sleepy": "😴",
    "pray": "🙏",
}
