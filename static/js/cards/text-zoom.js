/** By how much the phone enlarges text, as WeChat's large-font setting does on Android. */
export function textZoom() {
  const probe = document.createElement("span");
  probe.className = "text-zoom-probe";
  document.body.append(probe);
  const zoom = probe.offsetWidth / 100;
  probe.remove();
  return zoom || 1;
}
