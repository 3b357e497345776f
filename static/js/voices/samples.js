/** Sound as the server stores it: one µ-law byte for each sample. Phones' own recorders share no format. */

export const RATE = 12000;
const MU = 255;
const SILENCE = 0.02; // of full scale, once the sound has been made louder
const MARGIN = RATE / 12; // kept around the words
const MOST_GAIN = 8;

/**
 * Each new sample is the mean of the old ones that it spans, or lies between its two neighbours.
 * @type {(samples: Float32Array, from: number, to: number) => Float32Array}
 */
function resample(samples, from, to) {
  const step = from / to;
  return Float32Array.from({ length: Math.floor(samples.length / step) }, (_, place) => {
    const [start, end] = [Math.floor(place * step), Math.floor((place + 1) * step)];
    if (step >= 1) return samples.subarray(start, end).reduce((sum, sample) => sum + sample, 0) / (end - start);
    const next = samples[Math.min(start + 1, samples.length - 1)];
    return samples[start] + (next - samples[start]) * (place * step - start);
  });
}

/** Evenly loud, and without the silence at its ends. @param {Float32Array} samples */
function tidied(samples) {
  const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  const loud = samples.map((sample) => sample * Math.min(MOST_GAIN, 0.9 / peak));
  const isHeard = (/** @type {number} */ sample) => Math.abs(sample) > SILENCE;
  const [lead, tail] = [loud.findIndex(isHeard), loud.slice().reverse().findIndex(isHeard)];
  return lead < 0 ? new Float32Array() : loud.subarray(Math.max(0, lead - MARGIN), loud.length - tail + MARGIN);
}

/**
 * @param {Float32Array} samples
 * @param {number} rate
 * @returns {Uint8Array} empty if there was only silence
 */
export function encode(samples, rate) {
  const squeezed = (/** @type {number} */ sample) => (Math.sign(sample) * Math.log1p(MU * Math.abs(sample))) / Math.log1p(MU);
  return Uint8Array.from(tidied(resample(samples, rate, RATE)), (sample) => Math.round(128 + 127 * squeezed(sample)));
}

const LEVELS = Float32Array.from({ length: 256 }, (_, byte) => (Math.sign(byte - 128) * ((1 + MU) ** (Math.abs(byte - 128) / 127) - 1)) / MU);

/**
 * Starts playing. The buffer has the context's rate, since older iPhones take none below 22 kHz.
 * @param {AudioContext} audio
 * @param {Uint8Array} bytes
 * @param {number} [at] on the context's clock
 */
export function sound(audio, bytes, at = 0) {
  const samples = resample(Float32Array.from(bytes, (byte) => LEVELS[byte]), RATE, audio.sampleRate);
  const source = audio.createBufferSource();
  source.buffer = audio.createBuffer(1, samples.length, audio.sampleRate);
  source.buffer.getChannelData(0).set(samples);
  source.connect(audio.destination);
  source.start(at);
  return source;
}

/** @returns {AudioContext} */
export const newContext = () => new (window.AudioContext || /** @type {any} */ (window).webkitAudioContext)();
