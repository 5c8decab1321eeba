// Which encoding a text file has. A short one is valid in several, so the likeliest text wins.

import { InputError } from "../core/notices.js";

const LABELS = {
  gb18030: "GBK (简体中文)",
  big5: "Big5 (繁體中文)",
  "windows-1252": "Windows-1252",
  "utf-8": "UTF-8",
};
const BINARY = /[\0-\x08\x0e-\x19]/;
const BYTES_JUDGED = 4000;
const PREVIEW_CHARACTERS = 24;
// Everyday characters in both scripts, and Chinese punctuation.
const EVERYDAY = new Set(
  "，。！？：；、“”「」『』《》…　的一是了不在有人我他她它你上下大小中天子到和就也都要去出好看走跑跳手心地得着著把" +
    "很又再多少年日月水山花草木森林家老朋友生明白前回起只三二十可以想知道能笑哭叫吃坐站向左右身先然次每等秒重" +
    "高快慢早晚空太什那些自己孩爸奶哥姐弟妹狗兔熊狐狸羊牛王公主故事舞步退停蹲鞠躬" +
    "这這个個们們来來说說时時为為会會过過对對里裡后後开開关關头頭见見没沒么麼还還从從进進点點儿兒学學师師" +
    "妈媽爷爺鸟鳥猫貓鱼魚马馬树樹风風飞飛门門问問听聽话話谢謝兴興乐樂欢歡爱愛挥揮摇搖转轉动動机機两兩长長给給灯燈",
);
// The bytes of the characters that each encoding's standard calls common.
const COMMON = { gb18030: [0xb0, 0xd7, 0xa1], big5: [0xa4, 0xc5, 0x40] };
const commonSets = new Map();

function commonIn(encoding) {
  if (!commonSets.has(encoding)) {
    const [first, last, lowest] = COMMON[encoding];
    const bytes = [];
    for (let lead = first; lead <= last; lead += 1) {
      for (let trail = lowest; trail < 0xff; trail += 1) if (trail < 0x7f || trail > 0xa0) bytes.push(lead, trail);
    }
    commonSets.set(encoding, new Set(new TextDecoder(encoding).decode(Uint8Array.from(bytes))));
  }
  return commonSets.get(encoding);
}

/** Each run of characters beyond ASCII, and whether it touches a Latin letter. */
const runsIn = (text) =>
  [...text.matchAll(/[^\0-\x7f]+/g)].map(({ 0: run, index }) => ({
    characters: [...run],
    inWord: /[a-z]/i.test((text[index - 1] ?? "") + (text[index + run.length] ?? "")),
  }));

/** From -1 for nonsense to 1 for everyday writing. */
function likelihood(text, encoding) {
  const chinese = (character, { characters, inWord }) => {
    const usual = EVERYDAY.has(character) ? 1 : commonIn(encoding).has(character) ? 0.4 : -0.6;
    // An accented letter and the next one read as a lone character within a word.
    return inWord && characters.length === 1 ? usual - 0.4 : usual;
  };
  const western = (character, { characters, inWord }) => {
    if (characters.length > 3) return -1;
    if (/[‘’“”–—…€£°«»\xa0]/.test(character)) return 0.7;
    if (!/[à-öø-ÿÀ-ÖØ-Üßœ¿¡]/.test(character)) return -1;
    return inWord || characters.length === 1 ? 0.7 : 0;
  };
  const judge = encoding in COMMON ? chinese : western;
  const marks = runsIn(text).flatMap((run) => run.characters.map((one) => judge(one, run)));
  return marks.reduce((sum, mark) => sum + mark, 0) / (marks.length || 1);
}

function strictly(bytes, encoding) {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: bytes.length === BYTES_JUDGED });
  } catch {
    return null;
  }
}

/** The encodings that the bytes are valid in, each as {encoding, label, preview}. */
export function readingsOf(bytes) {
  // Markup or a long English opening would hide what differs.
  const first = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - PREVIEW_CHARACTERS / 3);
  const judged = bytes.subarray(first, first + BYTES_JUDGED);
  return Object.entries(LABELS).flatMap(([encoding, label]) => {
    const text = strictly(judged, encoding);
    const preview = text && [...text.trim()].slice(0, PREVIEW_CHARACTERS).join("");
    return text === null ? [] : [{ encoding, label, text, preview }];
  });
}

/** The likeliest encoding, or null for Unicode. */
export function guessEncoding(bytes) {
  if (utf16Of(bytes)) return null;
  const unicode = strictly(bytes, "utf-8");
  // A few Chinese characters can be valid UTF-8 by chance. They then read as a jumble of alphabets.
  if (unicode !== null && !/^[\x80-\u07ff]{1,8}$/.test(unicode.trim())) return null;
  const usual = /^zh-(tw|hk|mo|hant)/i.test(navigator.language) ? "big5" : "gb18030";
  const [best] = readingsOf(bytes)
    .filter(({ encoding }) => encoding !== "utf-8")
    .map(({ encoding, text }) => ({ encoding, mark: likelihood(text, encoding) + (encoding === usual) / 100 }))
    .sort((a, b) => b.mark - a.mark);
  return unicode === null || best.mark > 0.5 ? best.encoding : null;
}

const utf16Of = (bytes) => ({ "255,254": "utf-16le", "254,255": "utf-16be" })[bytes.slice(0, 2)];

/** Returns {text, encoding}. The encoding is null for Unicode; any other is a guess, unless given. */
export function decode(bytes, name, chosen) {
  const encoding = chosen ?? guessEncoding(bytes);
  const text = new TextDecoder(encoding ?? utf16Of(bytes) ?? "utf-8").decode(bytes).replace(/\r\n?/g, "\n");
  if (BINARY.test(text) || /^(%PDF-|\{\\rtf)/.test(text)) throw new InputError("not_text", { name });
  if (!text.trim()) throw new InputError("file_empty", { name });
  return { text, encoding };
}
