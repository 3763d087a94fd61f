// The parts of the page that several scripts use.

/** An instructor's own handout may use any id. */
export function element<Kind extends HTMLElement = HTMLButtonElement>(id: string): Kind {
  return document.querySelector(`#${id}:not(#handout *)`) as Kind;
}

/** A line under the buttons, which a screen reader speaks. */
export function say(text: string): void {
  element("status").textContent = text;
}

/** A sandboxed frame allows no forms, so Enter is heard directly. */
export function pressOnEnter(input: HTMLInputElement, button: HTMLButtonElement): void {
  input.onkeydown = (event) => {
    if (event.key === "Enter") button.click();
  };
}

const tabs = () => [...document.querySelectorAll<HTMLButtonElement>("[role=tab]")];

export function showTab(id: string): void {
  for (const tab of tabs()) {
    const isChosen = tab.id === id;
    tab.setAttribute("aria-selected", String(isChosen));
    tab.tabIndex = isChosen ? 0 : -1;
    element(tab.getAttribute("aria-controls")!).hidden = !isChosen;
  }
}

export function setUpTabs(): void {
  const all = tabs();
  for (const [index, tab] of all.entries()) {
    tab.addEventListener("click", () => showTab(tab.id));
    tab.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!step) return;
      const next = all[(index + step + all.length) % all.length];
      next.focus();
      next.click();
    };
  }
}
