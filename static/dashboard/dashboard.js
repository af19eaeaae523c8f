// Small comforts on top of pages that work without them.
const REFRESH_MS = 2000;

const tip = Object.assign(document.createElement("div"), { className: "tip", hidden: true });
document.body.append(tip);

function showTip({ target, clientX, clientY }) {
  const text = target.closest?.("[data-tip]")?.dataset.tip;
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  const furthest = document.documentElement.clientWidth - tip.offsetWidth - 8;
  tip.style.left = `${Math.max(8, Math.min(clientX - tip.offsetWidth / 2, furthest))}px`;
  tip.style.top = `${clientY - tip.offsetHeight - 14}px`;
}

async function copy(button) {
  const code = button.parentElement.querySelector("code");
  getSelection().selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected: now copy it"; // browsers keep the clipboard from plain-HTTP pages
  }
}

// Parts marked data-live follow the server's page for as long as any is marked data-waiting.
async function follow(shown = new Map()) {
  if (!document.querySelector("[data-waiting]")) return;
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  const response = document.hidden ? null : await fetch(location.href).catch(() => null);
  if (response?.redirected) return location.reload();
  if (response?.ok) {
    const latest = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of latest.querySelectorAll("[data-live]")) {
      const wording = part.textContent;
      if (shown.get(part.id) !== wording) document.getElementById(part.id)?.replaceWith(part);
      shown.set(part.id, wording);
    }
  }
  follow(shown);
}

document.addEventListener("pointermove", showTip);
document.addEventListener("pointerdown", showTip);
document.addEventListener("scroll", () => (tip.hidden = true));
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copy(target);
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});
document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-select-all]")) return;
  for (const box of target.form.querySelectorAll("[name=page]")) box.checked = target.checked;
});
follow();
