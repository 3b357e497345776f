/** Recording through Web Audio. */

import { RATE, encode, newContext } from "./samples.js";

/** @type {Record<string, string>} */
const TROUBLES = {
  NotAllowedError: "没有得到使用麦克风的许可。请在手机的“设置”里允许微信（或浏览器）使用麦克风，再重新打开这一页。",
  NotFoundError: "没有找到麦克风。",
  NotReadableError: "麦克风正被别的程序占用，比如正在打电话。",
};

/**
 * Call it within a touch or a key press. Rejects with a sentence for the user.
 * @param {number} seconds the most that is kept
 * @returns {Promise<() => Uint8Array>} stops, gives the microphone back, and returns what was said
 */
export async function record(seconds) {
  if (!window.isSecureContext) throw new Error("网址不是 https 开头的，浏览器不让用麦克风。");
  if (!navigator.mediaDevices) throw new Error("这个浏览器不能录音，请升级微信或手机系统。");
  const audio = newContext();
  audio.resume().catch(() => {});
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch((error) => {
    audio.close();
    throw new Error(TROUBLES[error.name] || "麦克风打不开，请再试一次。");
  });
  const samples = new Float32Array(seconds * audio.sampleRate);
  let length = 0;
  // Its successor, AudioWorklet, is missing from the older phones.
  const tap = audio.createScriptProcessor(2048, 1, 1);
  tap.onaudioprocess = ({ inputBuffer }) => {
    const heard = inputBuffer.getChannelData(0).subarray(0, samples.length - length);
    samples.set(heard, length);
    length += heard.length;
  };
  const source = audio.createMediaStreamSource(stream);
  source.connect(tap);
  tap.connect(audio.destination);

  return function stop() {
    source.disconnect();
    tap.disconnect();
    for (const track of stream.getTracks()) track.stop();
    audio.close();
    return encode(samples.subarray(0, length), audio.sampleRate).subarray(0, seconds * RATE);
  };
}
