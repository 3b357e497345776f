/** What the operator calls the site. */

const meta = document.querySelector('meta[name="application-name"]');

export const SITE_NAME = (meta && meta.getAttribute("content")) || "";
