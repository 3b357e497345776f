import { onSubmit } from "../common/acting.js";
import { post } from "../common/api.js";
import { find } from "../common/dom.js";

const SURNAMES = "张王李赵刘陈杨郭高任";
const TITLES = ["大哥", "大姐", "师傅", "掌柜", "老师", "二叔", "三婶", "老板"];

/** @param {ArrayLike<string>} choices */
const anyOf = (choices) => choices[Math.floor(Math.random() * choices.length)];

/**
 * Brings templates/accounts/sign_in.html to life.
 * @param {() => Promise<unknown>} signedIn
 */
export function offerSignIn(signedIn) {
  const form = find("#sign-in");
  const input = /** @type {HTMLInputElement} */ (find("[name=nickname]", form));
  find("#suggest").addEventListener("click", () => (input.value = anyOf(SURNAMES) + anyOf(TITLES)));
  onSubmit(form, async ({ nickname }) => {
    // With `resume`, a form left open in an old tab cannot replace the guest who has signed in since.
    await post("auth/guest", { nickname, resume: true, token: false, terms: Number(form.dataset.terms) });
    await signedIn();
  });
}
