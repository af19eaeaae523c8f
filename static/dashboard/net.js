// Lights up a concept's neighbours, and shows the pages that taught it without reloading the page.
const net = document.getElementById("net");
const nodes = net.querySelectorAll("[data-concept]");
const arcs = net.querySelectorAll("[data-from]");
const panel = () => document.getElementById("concept");
let latestChoice = 0;

function light(concept) {
  const drawn = [...nodes].some((node) => node.dataset.concept === concept);
  const near = new Set([concept]);
  for (const arc of arcs) {
    const { from, to } = arc.dataset;
    const touches = from === concept || to === concept;
    if (touches) near.add(from).add(to);
    arc.classList.toggle("lit", touches);
    arc.classList.toggle("faded", drawn && !touches);
  }
  for (const node of nodes) {
    node.classList.toggle("faded", drawn && !near.has(node.dataset.concept));
    node.classList.toggle("chosen", node.dataset.concept === panel().dataset.chosen);
  }
}

function point({ target }) {
  light(target.closest("[data-concept]")?.dataset.concept ?? panel().dataset.chosen);
}

async function choose(address) {
  const choice = ++latestChoice;
  const response = await fetch(address).catch(() => null);
  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  const latest = page.getElementById("concept");
  if (choice !== latestChoice) return;
  if (!latest) return location.assign(address); // logged out or erased: let the server say which
  panel().replaceChildren(...latest.childNodes);
  panel().dataset.chosen = latest.dataset.chosen;
  panel().scrollIntoView({ block: "nearest", behavior: "smooth" });
  history.replaceState(null, "", address.split("#")[0]);
  light(latest.dataset.chosen);
}

net.addEventListener("pointerover", point);
net.addEventListener("focusin", point);
net.addEventListener("pointerleave", () => light(panel().dataset.chosen));
document.addEventListener("click", (event) => {
  const link = event.target.closest("#net a, [data-choose]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  choose(link.getAttribute("href"));
});
light(panel().dataset.chosen);
