// window.siteif, and the start.

function refresh() {
  if (view?.request) sendView();
}

const siteif = (window.siteif = {
  get recommendations() {
    return recommendations;
  },

  consent(agrees) {
    const state = consentState();
    if (agrees === undefined || state === "unavailable" || state === (agrees ? "granted" : "denied")) return state;
    const { visitor } = state === "granted" ? identity() : {};
    choice(agrees ? randomHex() : "no");
    // Without its secret nobody could reach this browser's history again, so it goes too.
    if (visitor) post("forget", { visitor });
    if (agrees) refresh();
    else drawAll();
    return consentState();
  },

  identify(signedId) {
    if (signedId === user) return;
    user = signedId;
    if (consentState() === "granted") refresh();
  },

  reset() {
    reportEngagement();
    choice(null);
    if (view) beginView();
  },

  shown() {
    if (view) view.shown = true;
  },

  clicked(event) {
    if (event?.button !== 2) clickNote(Date.now());
  },

  // The secret stays out of the address: it is exchanged for a ticket that lasts a minute.
  async openProfile() {
    const { ticket } = await post("ticket", identity());
    if (ticket) location.assign(new URL(`${settings.key}/open?language=${language()}#${ticket}`, script.src));
  },
});

function start() {
  if (document.prerendering) return document.addEventListener("prerenderingchange", start);
  if (document.readyState === "loading") return document.addEventListener("DOMContentLoaded", start);
  announce("ready");
  startTracking();
}

customElements.define(TAG, Sidebar);
start();
