/** All that draws a program's figures, as one download. */
import "../styles/figures.css";

export { PlottedFigure } from "./PlottedFigure";
export { ShownGraph } from "./ShownGraph";
