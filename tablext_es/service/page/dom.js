// Building the page. Text only ever becomes text nodes, never markup.

export const byId = (id) => document.getElementById(id);

export function el(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = Object.assign(document.createElement(name), properties);
  node.classList.add(...classes.filter(Boolean));
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const percent = (share) => `${Math.round(100 * share)}%`;

export const count = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;

export function bar(share, kind = "") {
  const filled = el(`i.${kind}`);
  filled.style.width = percent(share);
  return el("span.bar", {}, filled);
}

export const placeholder = (title, ...more) => el("div.placeholder", {}, el("strong", {}, title), ...more);

export const waiting = (title) => el("div.placeholder", { role: "status" }, el("span.spinner"), title);

export function tell(text, isError = true) {
  const box = byId("message");
  box.hidden = !text;
  box.className = isError ? "error" : "";
  box.firstChild.textContent = text;
}

// Runs an action with its button disabled, and shows its failure.
export async function busy(button, action) {
  button.disabled = true;
  try {
    tell("");
    await action();
  } catch (error) {
    tell(error.message);
  } finally {
    button.disabled = false;
  }
}
