import { expect, test } from "vitest";

import { periodOf, today } from "./period";

const read = (query: string): unknown => periodOf(new URLSearchParams(query), "2026-03-02");

test("today is the shop's, not the browser's", () => {
  const instant = new Date("2026-03-01T18:20:00Z");
  expect(today("Asia/Kolkata", instant)).toBe("2026-03-01");
  expect(today("Asia/Kathmandu", instant)).toBe("2026-03-02");
});

test("a period is a preset that ends today, or two dates", () => {
  expect(read("days=7")).toEqual({ from: "2026-02-24", to: "2026-03-02", days: 7 });
  expect(read("from=2025-01-01&to=2025-12-31")).toEqual({ from: "2025-01-01", to: "2025-12-31", days: null });
});

test.each(["", "days=-1", "from=2026-02-30&to=2026-03-01", "from=2026-13-01&to=2026-03-01", "to=2026-03-01"])(
  "%j means the last 30 days",
  (query) => {
    expect(read(query)).toEqual({ from: "2026-02-01", to: "2026-03-02", days: 30 });
  },
);
