// A browser's recording as the WAV file that a recogniser takes: 16 kHz, mono, 16 bits.

const RATE = 16000;
const HEADER_BYTES = 44;

export async function toWav(recording) {
  const decoder = new OfflineAudioContext(1, 1, RATE);
  const sound = await decoder.decodeAudioData(await recording.arrayBuffer());
  // Some microphones have the voice on one of two channels.
  const channels = Array.from({ length: sound.numberOfChannels }, (_, n) => sound.getChannelData(n));
  const file = new DataView(new ArrayBuffer(HEADER_BYTES + 2 * sound.length));
  new TextEncoder().encodeInto("RIFF____WAVEfmt ____________________data", new Uint8Array(file.buffer));
  const wide = { 4: file.byteLength - 8, 16: 16, 24: RATE, 28: 2 * RATE, 40: 2 * sound.length };
  const narrow = { 20: 1, 22: 1, 32: 2, 34: 16 };
  for (const [at, value] of Object.entries(wide)) file.setUint32(at, value, true);
  for (const [at, value] of Object.entries(narrow)) file.setUint16(at, value, true);
  for (let at = 0; at < sound.length; at += 1) {
    const mean = channels.reduce((sum, channel) => sum + channel[at], 0) / channels.length;
    file.setInt16(HEADER_BYTES + 2 * at, 32767 * Math.max(-1, Math.min(1, mean)), true);
  }
  return new Blob([file], { type: "audio/wav" });
}
