import { BACKEND, call, EMPTY } from "../support/code.js";

export const FILES = {
  "envs/dev/main.tf": call("../../modules/net"),
  "envs/prod/main.tf": BACKEND + call("../../modules/db"),
  "envs/docs/README.md": "",
  "modules/net/main.tf": EMPTY,
  "modules/db/main.tf": EMPTY,
  "modules/db/schema.sql": "create table accounts (id integer);\n",
};

export const lines = ({ stdout }) => stdout.split("\n").slice(0, -1);
export const objects = (result) => lines(result).map((line) => JSON.parse(line));
