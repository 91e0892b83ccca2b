// Nodes with several outputs, which ONNX has too. There, a reader names the output that it wants.
import type { Node } from "../../index.ts";
import { rawNode, signatureOf } from "../../internal.ts";

/** The names of a node's outputs, if it has several. */
export const outputsOf = (node: Node): string[] => signatureOf(node.kind)?.outputs ?? [];

/** Which output of its inputs a node reads. */
export const outputRead = (node: Node): number => (node.kind === "output" ? rawNode(node).attributes[0] : 0);
