/** What the operator calls the site. */

export const SITE_NAME = document.querySelector('meta[name="application-name"]')?.getAttribute("content") ?? "";
