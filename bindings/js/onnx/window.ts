// The attributes that convolutions and pools share, as docs/kinds.md lists them.

export const Padding = { amounts: 0, sameUpper: 1, sameLower: 2, roundUp: 3 };

/** Each pair is height, then width. */
export interface Window {
  strides: number[];
  dilations: number[];
  padding: number;
  before: number[];
  after: number[];
}

export function windowAttributes({ strides, dilations, padding, before, after }: Window): number[] {
  return [...strides, ...dilations, padding, before[0], after[0], before[1], after[1]];
}

/** Also gives the attributes that follow the window. */
export function readWindow(attributes: readonly number[]): Window & { rest: number[] } {
  const [strideH, strideW, dilationH, dilationW, padding, top, bottom, left, right, ...rest] = attributes;
  return {
    strides: [strideH, strideW],
    dilations: [dilationH, dilationW],
    padding,
    before: [top, left],
    after: [bottom, right],
    rest,
  };
}

export function isSame({ padding }: Window): boolean {
  return padding === Padding.sameUpper || padding === Padding.sameLower;
}
