import { expect, test } from "vitest";

import type { Carried } from "./carried";
import { fill, fillingFor } from "./fill";

const expectedTotal = { amount: "59.00", currency: "USD" };
const headers = { Authorization: "Bearer s1" };
const carried: Carried = {
  variables: { variantId: "v1", cartId: "c1", expectedTotal, orderId: "o1", token: "t1" },
  headers,
};

test.each([
  ["Search", {}, {}],
  ["Cart", { variantId: "v1" }, {}],
  ["Checkout", { cartId: "c1", expectedTotal }, {}],
  ["Payment", { orderId: "o1", token: "t1" }, {}],
  ["Watch", { orderId: "o1", token: "t1" }, {}],
  ["SignIn", {}, {}],
  ["Staff", {}, headers],
  ["<untitled>", {}, headers],
])("the tab %s receives what it needs", (title, variables, headers) => {
  expect(fillingFor(title, carried)).toEqual({ variables, headers });
});

test("an empty editor gets an object", () => {
  expect(JSON.parse(fill("", headers))).toEqual(headers);
});

test("comments and other fields stay", () => {
  const text = '{\n  // mine\n  "first": 2,\n  "cartId": ""\n}';
  expect(fill(text, { cartId: "c1" })).toBe(text.replace('""', '"c1"'));
});

test("an edit by hand stays until a newer result arrives", () => {
  const edited = '{ "cartId": "mine" }';
  expect(fill(edited, { cartId: "c1" }, { cartId: "c1" })).toBe(edited);
  expect(JSON.parse(fill(edited, { cartId: "c2" }, { cartId: "c1" }))).toEqual({ cartId: "c2" });
});

test.each(['{ "cartId": ', "[]", "null"])("%s is left alone", (text) => {
  expect(fill(text, { cartId: "c1" })).toBe(text);
});
