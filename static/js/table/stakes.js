/** What a coin table is played for, in words. */

/** @typedef {{ tax_percent: number, fee: number, caps: { hand: number, day: number } | null }} Stakes */

/** @param {Stakes} stakes */
export const chargeOf = ({ tax_percent, fee }) => (fee ? `每局桌费\u00a0${fee}` : `赢家扣税\u00a0${tax_percent}%`);

/**
 * Empty where there is no cap.
 * @param {Stakes} stakes
 */
export function capsOf({ caps }) {
  if (!caps) return "";
  return `输赢封顶：${[caps.hand && `每局\u00a0${caps.hand}`, caps.day && `每天\u00a0${caps.day}`].filter(Boolean).join("、")}`;
}

/** @param {Stakes & { stake: number }} stakes */
export const stakesOf = (stakes) => [`底注 ${stakes.stake}，${chargeOf(stakes)}`, capsOf(stakes)].filter(Boolean).join(" · ");

/**
 * Why a seat's coins in a hand are not its score times the stake; empty if nothing cut them.
 * @param {{ taxes: number[], fees: number[], capped: boolean, coins: number[] }} result
 * @param {number} seat
 */
export function cutsAt({ coins, taxes, fees, capped }, seat) {
  const cuts = [capped && coins[seat] && "本局封顶", fees[seat] && `已扣桌费 ${fees[seat]}`, taxes[seat] && `已扣税 ${taxes[seat]}`];
  return cuts.filter(Boolean).join("，");
}
