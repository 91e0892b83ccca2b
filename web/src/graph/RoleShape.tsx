import type { JSX } from "preact";
import type { Role } from "../model/views";

/** Roles differ in outline as well as in colour. */
export function RoleShape({
  role,
  width,
  height,
}: {
  role: Role;
  width: number;
  height: number;
}): JSX.Element {
  if (role === "update") {
    const cut = 9;
    const d = `M${cut},0H${width - cut}L${width},${cut}V${height - cut}L${width - cut},${height}H${cut}L0,${height - cut}V${cut}Z`;
    return <path class="body" d={d} />;
  }
  if (role === "gradient") {
    const d = `M0,0H${width - 14}q14,0 14,14V${height}H14q-14,0 -14,-14Z`;
    return <path class="body" d={d} />;
  }
  const radius =
    role === "placeholder" || role === "parameter" ? Math.min(22, height / 2) : role === "op" ? 8 : 3;
  return (
    <>
      <rect class="body" width={width} height={height} rx={radius} />
      {role === "variable" && <rect class="inner" x={3} y={3} width={width - 6} height={height - 6} rx={1} />}
    </>
  );
}
