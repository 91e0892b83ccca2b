// Statistics and printing. Tables are Markdown, and a row appears as soon as it is measured.

/** @type {(values: number[]) => number} */
export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** @type {(value: number) => string} */
export const figure = (value) => (value >= 1000 ? value.toFixed(0) : value.toPrecision(3));

/**
 * Prints the heading, and returns the function that prints a row.
 * @type {(title: string, headings: string[]) => (cells: string[]) => void}
 */
export function startTable(title, headings) {
  const widths = headings.map((heading, i) => (i === 0 ? 42 : Math.max(heading.length, 8)));
  /** @type {(cells: string[]) => void} */
  const print = (cells) => {
    const padded = cells.map((cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i])));
    console.log(`| ${padded.join(" | ")} |`);
  };
  console.log(`\n${title}\n`);
  print(headings);
  print(widths.map((width, i) => (i === 0 ? "-".repeat(width) : `${"-".repeat(width - 1)}:`)));
  return print;
}
