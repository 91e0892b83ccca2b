import assert from "node:assert/strict";
import { test } from "node:test";
import { parseCsv } from "lazygrad/data";

// The encoding, the text, and its bytes in Base64, as Python's codecs wrote them.
const DETECTABLE = [
  [
    "gb18030",
    "城市,人口,省份\n北京,2154,北京市\n上海,2424,上海市\n广州,1530,广东省\n深圳,1344,广东省\n",
    "s8fK0CzIy7/aLMqht90KsbG+qSwyMTU0LLGxvqnK0ArJz7qjLDI0MjQsyc+6o8rQCrnj1t0sMTUzMCy547aryqEKye7b2iwxMzQ0LLnjtqvKoQo=",
  ],
  [
    "shift_jis",
    "都市,人口\n東京,1396\n大阪,275\nさいたま,132\n名古屋,233\nよこはま,377\n",
    "k3OOcyyQbIz7CpOMi54sMTM5NgqR5Y3jLDI3NQqCs4Kigr2C3CwxMzIKlryMw4muLDIzMwqC5oKxgs2C3CwzNzcK",
  ],
  [
    "windows-1251",
    "город,население\nМосква,12\nКазань,1\nНовосибирск,2\n",
    "4+7w7uQs7eDx5evl7ejlCszu8eri4CwxMgrK4Ofg7fwsMQrN7uLu8ejh6PDx6iwyCg==",
  ],
  ["windows-1252", "name,note\nZoë,it’s 5 €\n", "bmFtZSxub3RlClpv6yxpdJJzIDUggAo="],
  ["windows-1252", "t °C,µg\n1,2\n", "dCCwQyy1ZwoxLDIK"],
  ["windows-1252", "name,price\nCafé,£5\nTea,£3\n", "bmFtZSxwcmljZQpDYWbpLKM1ClRlYSyjMwo="],
];
const TOO_SHORT = [
  ["windows-1250", "miasto,ludność\nŁódź,67\n", "bWlhc3RvLGx1ZG5vnOYKo/Nknyw2Nwo="],
  ["gbk", "身高,体重\n1.5,60\n", "ye243yzM5dbYCjEuNSw2MAo="],
];

for (const sample of [...DETECTABLE, ...TOO_SHORT]) {
  const [encoding, text, base64] = sample;
  const bytes = Buffer.from(base64, "base64");
  const detectable = DETECTABLE.includes(sample);

  test(`${encoding} is read by the option, and else with a warning: ${text.split("\n")[0]}`, () => {
    const clean = parseCsv(text);
    assert.deepEqual(parseCsv(bytes, { encoding }), clean);
    const { columns, rows, warnings } = parseCsv(bytes);
    if (detectable) assert.deepEqual([columns, rows], [clean.columns, clean.rows]);
    assert.match(
      warnings[0].message,
      new RegExp(`read as ${detectable ? encoding : "windows-1252"}.*set encoding`),
    );
  });
}

test("letters that come late in a long file decide, and the warning has their row", () => {
  const [, , base64] = DETECTABLE[0];
  const bytes = Buffer.concat([Buffer.from("a,1,b\n".repeat(20_000)), Buffer.from(base64, "base64")]);
  assert.ok(
    parseCsv(bytes).warnings.some(({ row, message }) => row === 20_001 && message.includes('"城市"')),
  );
});

test("Unicode is no guess, with or without a mark", () => {
  const prose = `${"the name of the,1\n".repeat(30)}é,2`;
  for (const text of [
    "一上,\u3000x\n1,2",
    "x\n1\n",
    "\ufeffé",
    "x\n\ufffd",
    "abc",
    "姓名\n张三\n",
    "नाम,उम्र\nराम,1",
    prose,
  ]) {
    const little = Buffer.from(text, "utf16le");
    for (const bytes of [Buffer.from(text), little, Buffer.from(little).swap16()])
      assert.deepEqual(parseCsv(bytes), parseCsv(text));
  }
});

test("an encoding that is unknown, or that the bytes do not suit, is an error", () => {
  const bytes = Buffer.from(TOO_SHORT[0][2], "base64");
  for (const encoding of ["klingon", "", 8]) {
    assert.throws(() => parseCsv(bytes, { encoding }), { code: "argument", message: /TextDecoder knows/ });
  }
  assert.throws(() => parseCsv(bytes, { encoding: "utf-8" }), { code: "format", message: /read as UTF-8/ });
});
