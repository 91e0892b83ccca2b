import { effect, signal } from "@preact/signals";

const KEY = "lazygrad.theme";
const system = matchMedia("(prefers-color-scheme: dark)");

function chosenTheme(): string | null {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

const wantsDark = (): boolean => (chosenTheme() ?? (system.matches ? "dark" : "light")) === "dark";

export const dark = signal(wantsDark());

system.addEventListener("change", () => {
  dark.value = wantsDark();
});

effect(() => {
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
});

/** Choosing what the system has goes back to following the system. */
export function toggleTheme(): void {
  dark.value = !dark.value;
  try {
    if (dark.value === system.matches) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, dark.value ? "dark" : "light");
  } catch {
    // Without storage, the choice lasts as long as the page.
  }
}

/** A colour of the theme, for a canvas. */
export const themeColour = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
