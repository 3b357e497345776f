import { el } from "../common/dom.js";
import { toast } from "../common/toast.js";

/**
 * A button that opens 举报, or false if there is nobody to report. Few tap it, so the sheet loads only then.
 * @param {import("./report.js").Subject} subject
 * @param {string} [label]
 */
export function reportLink(subject, label = "举报") {
  /** @type {import("../common/sheet.js").Sheet | undefined} */
  let sheet;
  const onclick = () =>
    import("./report.js").then(
      ({ openReport }) => {
        if (!sheet || !sheet.element.isConnected) sheet = openReport(subject);
      },
      () => toast("网络不好，请刷新页面再试。"),
    );
  return subject.people.length > 0 && el("button", { class: "link report-link", type: "button", onclick }, label);
}
