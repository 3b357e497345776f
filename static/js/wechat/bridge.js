/** What WeChat's own browser adds to a page, a moment after the page has started. */

/** @typedef {{invoke: (name: string, parameters: object, done: (result: {err_msg: string}) => void) => void}} Bridge */

const PATIENCE_MS = 5000;

/** @returns {Promise<Bridge | undefined>} */
function bridge() {
  const present = () => /** @type {any} */ (window).WeixinJSBridge;
  return new Promise((resolve) => {
    if (present()) resolve(present());
    document.addEventListener("WeixinJSBridgeReady", () => resolve(present()), { once: true });
    setTimeout(() => resolve(present()), PATIENCE_MS);
  });
}

/**
 * Opens WeChat's cashier.
 * @param {Record<string, string>} parameters as the server signed them
 * @returns {Promise<"ok" | "cancel" | "fail">}
 */
export async function payInWeChat(parameters) {
  const wechat = await bridge();
  if (!wechat) return "fail";
  return new Promise((resolve) =>
    wechat.invoke("getBrandWCPayRequest", parameters, ({ err_msg: message }) => {
      const result = String(message).split(":")[1];
      resolve(result === "ok" || result === "cancel" ? result : "fail");
    }),
  );
}
