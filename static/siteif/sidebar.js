// The <siteif-recommendations> element. Nodes are built one by one and styles are adopted, so text stays
// text and a strict Content-Security-Policy has nothing to refuse.

const TAG = "siteif-recommendations";
const sidebars = new Set();
const sheet = new CSSStyleSheet();
sheet.replaceSync(settings.css);
let panel;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const limitOf = (sidebar) => Math.min(Math.max(parseInt(sidebar?.getAttribute("limit") ?? options.limit) || 5, 1), 20);
const wantedCount = () => Math.max(...(sidebars.size ? [...sidebars] : [panel]).map(limitOf));

const language = () =>
  [document.documentElement.lang, ...navigator.languages, "en"]
    .map((tag) => tag.slice(0, 2).toLowerCase())
    .find((code) => settings.messages[code]);

const impressions = new IntersectionObserver((entries) => {
  if (entries.some((entry) => entry.isIntersecting)) siteif.shown();
});

function pageItem(page, withImage) {
  const image =
    withImage &&
    isWeb(page.image) &&
    element("img", { loading: "lazy", alt: "", src: page.image, part: "image", onerror: () => image.remove() });
  return element(
    "li",
    { part: "item" },
    image,
    element("a", { href: page.url, part: "title", onclick: siteif.clicked, onauxclick: siteif.clicked }, page.title || page.url),
    element("p", { part: "reason" }, page.reason),
  );
}

function footer(words) {
  const button = (label, onclick) => element("button", { onclick }, label);
  const state = consentState();
  const asks = options.consent !== "banner";
  const agree = () => siteif.consent(true);
  const refuse = () => siteif.consent(false);
  const parts = {
    granted: [button(words.interests, siteif.openProfile), asks && button(words.stop, refuse)],
    unasked: asks && [element("span", {}, words.ask), button(words.yes, agree), button(words.no, refuse)],
    denied: asks && [button(words.start, agree)],
  }[state];
  return parts && element("div", { part: "footer" }, ...parts);
}

function floatingBox(heading, ...content) {
  const summary = element("summary", {}, heading);
  const box = element("details", { open: innerWidth >= 1100 && !stored("sessionStorage", "closed") }, summary, ...content);
  summary.onclick = () => void stored("sessionStorage", "closed", box.open || null);
  box.onkeydown = (event) => {
    if (event.key !== "Escape" || !box.open) return;
    summary.click();
    summary.focus();
  };
  return box;
}

function draw(sidebar) {
  const root = sidebar.shadowRoot;
  const hadFocus = root.activeElement;
  const wasOpen = root.querySelector("details")?.open;
  root.querySelectorAll("ol").forEach((list) => impressions.unobserve(list));
  root.replaceChildren();
  if (!recommendations.length) return;
  const words = settings.messages[language()];
  const layout = sidebar.getAttribute("layout");
  const title = sidebar.getAttribute("heading") || words.heading;
  const heading = element("h2", { part: "heading" }, title);
  const pages = recommendations.slice(0, limitOf(sidebar));
  const list = element("ol", { part: "list" }, ...pages.map((page) => pageItem(page, layout === "cards")));
  const content = [heading, list, footer(words)];
  const box = layout === "floating" && floatingBox(...content);
  if (wasOpen) box.open = true;
  root.append(element("nav", { ariaLabel: title, lang: language() }, ...(box ? [box] : content)));
  impressions.observe(list);
  if (hadFocus) root.querySelector("button")?.focus();
}

function drawAll() {
  if (!sidebars.size && recommendations.length && options.panel !== "off") {
    panel = element(TAG);
    panel.setAttribute("layout", "floating");
    document.body.append(panel);
  } else sidebars.forEach(draw);
}

class Sidebar extends HTMLElement {
  constructor() {
    super();
    this.attachShadow({ mode: "open" }).adoptedStyleSheets = [sheet];
  }

  connectedCallback() {
    if (this !== panel) panel?.remove();
    sidebars.add(this);
    draw(this);
  }

  disconnectedCallback() {
    sidebars.delete(this);
  }
}
