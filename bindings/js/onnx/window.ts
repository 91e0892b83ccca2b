// The attributes that convolutions and pools share, as docs/kinds.md lists them.
import type { Settings } from "../internal.ts";

export const Padding = { amounts: 0, sameUpper: 1, sameLower: 2, roundUp: 3 };

/** Each pair is height, then width. */
export interface Window {
  strides: number[];
  dilations: number[];
  padding: number;
  before: number[];
  after: number[];
}

export function windowSettings({ strides, dilations, padding, before, after }: Window): Settings {
  const [[strideH, strideW], [dilationH, dilationW]] = [strides, dilations];
  const [[top, left], [bottom, right]] = [before, after];
  return { strideH, strideW, dilationH, dilationW, padding, top, bottom, left, right };
}

export function readWindow(node: { number(attribute: string): number }): Window {
  const pair = (height: string, width: string) => [node.number(height), node.number(width)];
  return {
    strides: pair("strideH", "strideW"),
    dilations: pair("dilationH", "dilationW"),
    padding: node.number("padding"),
    before: pair("top", "left"),
    after: pair("bottom", "right"),
  };
}

export function isSame({ padding }: Window): boolean {
  return padding === Padding.sameUpper || padding === Padding.sameLower;
}
