import type { CallSite } from "../evaluation/scope.js";
import { hasUnknownLength, identity, setValue } from "../values/equality.js";
import { loosenTogether, madeFrom, mayBeSet } from "../values/loose.js";
import { measure } from "../values/measure.js";
import { ANY, collectionType, type Type } from "../values/type.js";
import { listValue, tupleValue, UNKNOWN, type Value, withFacts } from "../values/value.js";
import { type Definitions, define } from "./define.js";
import { commonType, converted, type List, STRUCTURAL, sequence, typeAmong } from "./lists.js";

function setOperation(combine: (a: readonly Value[], b: readonly Value[], inB: (item: Value) => boolean) => Value[]) {
  return (given: List[], { budget }: CallSite): Value => {
    const sets = loosenTogether(given.map((set) => (set.loose ? withFacts(set, { loose: undefined }) : set))) as List[];
    const typed = sets.filter((set) => set.items.length > 0 || set.element.kind !== "any");
    const element =
      typed.length > 0
        ? commonType(
            typed.map((set) => set.element),
            budget,
          )
        : ANY;
    const lists = sets.map((set) => sequence(converted(set, collectionType("set", element), budget)).items);
    const step = (a: readonly Value[], b: readonly Value[]): Value[] => {
      budget.spend(a.length / 8);
      const members = new Set(b.map(identity));
      return combine(a, b, (item) => members.has(identity(item)));
    };
    return setValue(element, lists.reduce(step));
  };
}

function setProduct(args: Value[], { budget }: CallSite): Value {
  const lists = args.map((value) => {
    const kind = sequence(value).kind === "set" ? "set" : "list";
    return converted(value, collectionType(kind, ANY), budget) as List;
  });
  if (lists.some(hasUnknownLength)) return UNKNOWN;
  const element: Type = { kind: "tuple", elements: lists.map((list) => list.element) };
  const count = lists.reduce((product, list) => list.items.length && product * list.items.length, 1);
  const isSet = lists.some((list) => list.kind === "set");
  // A set must also compare and sort its rows.
  const workOfCell = (list: List): number => (isSet ? (2 * measure(list).size) / (list.items.length || 1) : 1);
  const workOfRow = lists.reduce((work, list) => work + workOfCell(list), isSet ? 8 : 2);
  budget.spend(count * workOfRow);
  const rows = Array.from({ length: count }, (_, index) => {
    let stride = count;
    const pick = ({ items }: List): Value => {
      stride /= items.length;
      return items[Math.floor(index / stride) % items.length] as Value;
    };
    return tupleValue(lists.map(pick));
  });
  if (isSet) return setValue(element, rows);
  const product = madeFrom(lists, listValue(element, rows));
  return args.some(mayBeSet) ? withFacts(product, { loose: "unsorted" }) : product;
}

export function setFunctions(): Definitions {
  const SET = collectionType("set", ANY);
  const union = setOperation((a, b) => a.concat(b));
  const intersection = setOperation((a, _, inB) => a.filter(inB));
  const difference = setOperation((a, _, inB) => a.filter((item) => !inB(item)));
  return {
    setintersection: define([SET], SET, intersection, { rest: SET, takesLoose: true }),
    setproduct: define([ANY, ANY], ANY, setProduct, {
      rest: ANY,
      ...STRUCTURAL,
      onUnknown: (args) => void args.map((value) => typeAmong(value, "list", "set", "tuple")),
    }),
    setsubtract: define([SET, SET], SET, difference, { takesLoose: true }),
    setunion: define([SET], SET, union, { rest: SET, unknowns: "inside", takesLoose: true }),
  };
}
