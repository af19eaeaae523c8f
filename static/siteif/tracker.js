// Page views and reading time.

const CLICK_LIFETIME = 15000;
const SETTLE_TIME = 50;
let view;
let recommendations = [];
let settling;

// A plain-text body needs no preflight request. Failure is silent: the host page must not notice.
const post = (endpoint, body) =>
  fetch(new URL(`../api/v1/sites/${settings.key}/${endpoint}`, script.src), {
    method: "POST",
    body: JSON.stringify(body),
    credentials: "omit",
    keepalive: true,
  })
    .then((response) => response.json())
    .catch(() => ({}));

const announce = (name, detail) => document.dispatchEvent(new CustomEvent("siteif:" + name, { detail }));
const route = () => (settings.hashRoutes && /^#[!/]/.test(location.hash) ? location.hash : "");
const address = () => location.href.split("#")[0] + route();
const isWeb = (url) => String(url).match(/^https?:\/\//i);

// The time of a click on a suggestion, left for the next page. It outlives the tab only with consent.
const clickNote = (value) =>
  stored(consentState() === "granted" ? "localStorage" : "sessionStorage", "click", value);

function beginView(referrer) {
  reportEngagement();
  const clicked = Date.now() - clickNote() < CLICK_LIFETIME;
  clickNote(null);
  view = { id: randomHex(), url: address(), route: location.pathname + route(), referrer, clicked, seconds: 0 };
  show([]);
  followVisibility();
}

// Sending a view again, as after consent, refreshes the list and is still one visit.
async function sendView() {
  const who = identity();
  const request = (view.request = post("visits", {
    ...who,
    url: view.url,
    view: view.id,
    referrer: view.referrer,
    clicked: view.clicked,
    limit: wantedCount(),
    language: document.documentElement.lang || undefined,
    languages: navigator.languages,
  }));
  const answer = await request;
  if (request === view.request) show((answer?.recommendations || []).filter((page) => isWeb(page.url)));
}

function show(pages) {
  recommendations = pages;
  drawAll();
  announce("recommendations", pages);
}

// A page opened in the background counts from when it is first looked at.
function followVisibility() {
  if (document.hidden) return reportEngagement();
  view.since ??= performance.now();
  if (!view.request) sendView();
}

// Totals are sent, so a report that is repeated or overtaken does no harm.
function reportEngagement() {
  if (view?.since == null) return;
  view.seconds += (performance.now() - view.since) / 1000;
  view.since = null;
  const seconds = consentState() === "granted" ? Math.round(view.seconds) : undefined;
  const report = [seconds, view.shown].join();
  if ((seconds >= 0 || view.shown) && report !== view.report)
    post("engagement", { view: view.id, seconds, shown: !!view.shown });
  view.report = report;
}

// Routers often redirect at once, so only the address that they settle on counts.
function noticeNavigation(kind) {
  // Replacing only the query tidies the address or sets a filter: it is the same page.
  if (kind === "replaceState" && view.route === location.pathname + route()) {
    if (!settling) view.alias = address();
    return;
  }
  clearTimeout(settling);
  settling = setTimeout(() => {
    settling = 0;
    const atAnchor = settings.hashRoutes && location.hash && !route() && view.url.startsWith(address() + "#");
    if (!atAnchor && ![view.url, view.alias].includes(address())) beginView(view.url);
  }, SETTLE_TIME);
}

function startTracking() {
  for (const method of ["pushState", "replaceState"]) {
    const original = history[method];
    history[method] = function (...parameters) {
      original.apply(this, parameters);
      noticeNavigation(method);
    };
  }
  addEventListener("popstate", noticeNavigation);
  addEventListener("pagehide", reportEngagement);
  addEventListener("pageshow", (event) => event.persisted && beginView());
  document.addEventListener("visibilitychange", followVisibility);
  // Reloading or going back repeats the old referrer, though no link was followed.
  const repeated = /reload|back/.test(performance.getEntriesByType("navigation")[0]?.type);
  beginView(!repeated && document.referrer.startsWith(location.origin + "/") ? document.referrer : undefined);
}
