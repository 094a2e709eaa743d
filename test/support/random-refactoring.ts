// Makes a tree of `terraform_data`, and a refactoring of it that an engine can plan.
import { randomOf } from "./random-plan.js";

const KEYS = ["a", "b", "x y", 'q"'];

/** Gives the files before and after. `withMoves: false` leaves out the `moved` blocks, and changes no value. */
export function randomRefactoring(seed, { withMoves = true } = {}) {
  const random = randomOf(seed);
  const below = (count) => Math.floor(random() * count);
  const pick = (items) => items[below(items.length)];
  let names = 0;
  const fresh = () => `n${names++}`;

  /** A repetition is undefined, a count or a list of keys. `values` has one for each instance. */
  const repeated = () => {
    const keys = pick([undefined, undefined, 1, 2, 3, KEYS.slice(0, 2), KEYS.slice(1)]);
    return { name: fresh(), keys, values: keysOf({ keys }).map(() => `v${names++}`) };
  };
  const resources = (count) => Array.from({ length: count }, () => ({ ...repeated(), ignores: random() < 0.15 }));
  const folder = (count) => ({ resources: resources(count), calls: [], blocks: [] });
  const tree = { ".": folder(5), m: folder(2), other: folder(1) };
  const root = tree["."];
  root.calls = ["m", "m", "other"].map((source) => ({ ...repeated(), source }));
  for (const { resources: all } of Object.values(tree))
    for (const [index, one] of all.entries())
      if (index > 0 && random() < 0.5) Object.assign(one, { link: all[index - 1], attribute: pick(["id", "output"]) });
  const before = filesOf(tree);

  const moved = (holder, from, to) => withMoves && holder.blocks.push(`moved {\nfrom = ${from}\nto = ${to}\n}`);
  const drop = (holder, one) => {
    holder.resources = holder.resources.filter((other) => other !== one);
    for (const other of holder.resources) if (other.link === one) other.link = undefined;
  };
  const rename = (holder, one) => {
    for (let steps = 1 + below(2); steps > 0; steps--)
      moved(holder, addressOf(one), addressOf(Object.assign(one, { name: fresh() })));
  };
  const rekey = (holder, one) => {
    const old = keysOf(one);
    one.keys = typeof one.keys === "object" ? old.length : KEYS.slice(0, old.length).reverse();
    for (const [index, key] of keysOf(one).entries()) moved(holder, addressOf(one, old[index]), addressOf(one, key));
  };
  const toggleCount = (_, one) => {
    one.keys = one.keys === undefined ? 1 : undefined;
  };
  const changeValue = (_, one) => {
    one.values[0] = fresh();
  };
  const shrink = (_, one) => {
    if (typeof one.keys === "number" && one.keys > 1) one.keys--;
  };
  const forget = (holder, one) => {
    drop(holder, one);
    holder.blocks.push(`removed {\nfrom = ${addressOf(one)}\nlifecycle { destroy = ${pick([true, false])} }\n}`);
  };
  const extract = (holder, one) => {
    const isLinked = one.link || holder.resources.some(({ link }) => link === one);
    if (holder !== root || isLinked) return;
    drop(root, one);
    const call = { name: fresh(), source: fresh(), values: [""] };
    tree[call.source] = { resources: [one], calls: [], blocks: [] };
    root.calls.push(call);
    moved(root, addressOf(one), `${addressOf(call)}.${addressOf(one)}`);
  };
  const add = (holder) => {
    const [one] = resources(1);
    holder.resources.push(one);
    if (holder === root && random() < 0.5)
      root.blocks.push(`import {\nto = ${addressOf(one, keysOf(one)[0])}\nid = "1"\n}`);
  };
  const keep = () => {};
  const ofAny = withMoves ? [rename, rekey, toggleCount, changeValue, shrink, keep] : [rename, rekey, keep];
  const ofResources = withMoves ? [...ofAny, rename, extract, drop, forget, add] : [...ofAny, extract];
  for (const holder of Object.values(tree)) {
    for (const call of [...holder.calls]) pick(ofAny)(holder, call);
    for (const one of [...holder.resources]) pick(ofResources)(holder, one);
  }
  return { before, after: filesOf(tree) };
}

function keysOf({ keys }) {
  return typeof keys === "number" ? Array.from({ length: keys }, (_, index) => index) : (keys ?? [undefined]);
}

function addressOf({ name, source }, key?) {
  return `${source ? "module" : "terraform_data"}.${name}${key === undefined ? "" : `[${JSON.stringify(key)}]`}`;
}

/** The repetition of a block, and an expression for the value of each instance. */
function repetitionOf({ keys, values }) {
  if (keys === undefined) return ["", `"${values[0]}"`];
  if (typeof keys === "number") return [`count = ${keys}`, `${JSON.stringify(values)}[count.index]`];
  return [
    `for_each = ${JSON.stringify(Object.fromEntries(keys.map((key, index) => [key, values[index]])))}`,
    "each.value",
  ];
}

function filesOf(tree) {
  const entries = Object.entries<{ resources; calls; blocks }>(tree).map(([path, { resources, calls, blocks }]) => {
    const resourceText = (one) => {
      const [repetition, value] = repetitionOf(one);
      const link = one.link ? `${addressOf(one.link, keysOf(one.link)[0])}.${one.attribute}` : "null";
      const lifecycle = one.ignores ? "lifecycle { ignore_changes = [input.own] }" : "";
      const input = `{ own = ${value}, given = var.given, link = ${link} }`;
      return `resource "terraform_data" "${one.name}" {\n${repetition}\ninput = ${input}\n${lifecycle}\n}`;
    };
    const callText = (one) => {
      const [repetition, value] = repetitionOf(one);
      return `module "${one.name}" {\nsource = "./${one.source}"\n${repetition}\ngiven = ${value}\n}`;
    };
    const parts = [
      'variable "given" { default = "" }',
      ...resources.map(resourceText),
      ...calls.map(callText),
      ...blocks,
    ];
    return [`${path}/main.tf`, `${parts.join("\n")}\n`];
  });
  return Object.fromEntries(entries);
}
