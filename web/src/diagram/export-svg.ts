const MARGIN = 24;

/** The page's style sheet does not travel with the file, so what it sets is written on each element. */
const PAINT = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linecap",
  "stroke-linejoin",
  "opacity",
];
const TYPE = [
  "font-family",
  "font-size",
  "font-weight",
  "letter-spacing",
  "text-anchor",
  "text-decoration",
  "paint-order",
];

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that XML forbids
const NOT_XML = /[\u0000-\u0008\u000b\u000c\u000e-\u001f\ufffe\uffff]/g;

/** The whole drawing as a file that stands alone, whatever the zoom. */
export function exportSvg(drawing: SVGGElement): string {
  const copy = drawing.cloneNode(true) as SVGGElement;
  const copies = copy.querySelectorAll("*");
  drawing.querySelectorAll("*").forEach((element, index) => {
    const style = getComputedStyle(element);
    const properties = element instanceof SVGTextContentElement ? [...PAINT, ...TYPE] : PAINT;
    for (const property of properties) copies[index].setAttribute(property, style.getPropertyValue(property));
    for (const name of ["class", "tabindex", "role", "aria-selected", "aria-expanded"])
      copies[index].removeAttribute(name);
  });

  const box = drawing.getBBox();
  const [x, y] = [box.x - MARGIN, box.y - MARGIN].map(Math.floor);
  const [width, height] = [box.width, box.height].map((length) => Math.ceil(length + 2 * MARGIN));
  const create = (tag: string, attributes: Record<string, string | number>) => {
    const element = document.createElementNS(drawing.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    return element;
  };
  const svg = create("svg", { viewBox: `${x} ${y} ${width} ${height}`, width, height });
  const fill = getComputedStyle(drawing.ownerSVGElement as SVGSVGElement).backgroundColor;
  svg.append(create("rect", { x, y, width, height, fill }), copy);
  return new XMLSerializer().serializeToString(svg).replace(NOT_XML, "\ufffd");
}
