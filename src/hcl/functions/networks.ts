import ipaddr from "ipaddr.js";
import { fail, giveUp } from "../evaluation/call.js";
import { wholeNumber } from "../values/number.js";
import { BOOL, NUMBER, STRING } from "../values/type.js";
import { type NumberValue, type StringValue, stringValue, type Value } from "../values/value.js";
import { type Definitions, define, integer, onText, STRINGS, stringList } from "./define.js";

interface Network {
  readonly first: bigint;
  /** 32 or 128 */
  readonly bits: number;
  readonly prefix: number;
}

const PARSES_ADDRESSES = { weight: 6 };

function sizeOf(bits: number, prefix: number): bigint {
  return 1n << BigInt(bits - prefix);
}

function parseNetwork(text: string, prefixOptional = false): Network {
  const [, address = "", length] = /^([\da-f.:]{2,64})(?:\/(\d+))?$/i.exec(text) ?? [];
  let bytes: number[] = [];
  // A leading zero does not make a part octal for the engines, as it does for the library.
  if (/^\d+(\.\d+){3}$/.test(address)) bytes = address.split(".").map(Number);
  else if (ipaddr.IPv6.isValid(address)) {
    const parsed = ipaddr.IPv6.parse(address);
    if (parsed.isIPv4MappedAddress() || address.includes(".")) giveUp("the address mixes IPv4 and IPv6");
    bytes = parsed.toByteArray();
  }
  const bits = bytes.length * 8;
  const prefix = Number(length ?? (prefixOptional ? bits : Infinity));
  if (bits === 0 || prefix > bits || bytes.some((byte) => byte > 255)) fail("this is not a prefix such as 10.0.0.0/16");
  const whole = bytes.reduce((total, byte) => (total << 8n) | BigInt(byte), 0n);
  return { first: whole - (whole % sizeOf(bits, prefix)), bits, prefix };
}

function addressText(address: bigint, bits: number): string {
  if (bits === 128 && address >> 32n === 0xffffn) giveUp("the address mixes IPv4 and IPv6");
  const bytes = [...Buffer.from(address.toString(16).padStart(bits / 4, "0"), "hex")];
  return bits === 32 ? bytes.join(".") : new ipaddr.IPv6(bytes).toRFC5952String();
}

function whole(number: NumberValue): bigint {
  return wholeNumber(number) ?? fail("a whole number is needed");
}

function host([text, number]: [StringValue, NumberValue]): Value {
  const { first, bits, prefix } = parseNetwork(text.value);
  const [size, index] = [sizeOf(bits, prefix), whole(number)];
  if (index >= size || index < -size) fail(`a prefix of ${prefix} bits has no such host`, 1);
  return stringValue(addressText(first + ((index + size) % size), bits));
}

function extended({ bits, prefix }: Network, extra: NumberValue): number {
  const length = prefix + integer(extra);
  return length <= bits ? length : fail(`an address has only ${bits} bits, not ${length}`);
}

function subnet([text, extra, number]: [StringValue, NumberValue, NumberValue]): Value {
  const network = parseNetwork(text.value);
  const [length, index] = [extended(network, extra), whole(number)];
  if (index < 0n || extra.value < 0) giveUp("the engines have no rule for these numbers");
  if (index >= sizeOf(length, network.prefix)) fail(`${extra.value} more bits leave no room for this subnet`, 2);
  return stringValue(`${addressText(network.first + index * sizeOf(network.bits, length), network.bits)}/${length}`);
}

function subnets([text, ...extras]: [StringValue, ...NumberValue[]]): Value {
  const network = parseNetwork(text.value);
  const { first, bits, prefix } = network;
  if (first === 0n && extras.length > 0) fail("the engines cannot divide a network that starts at address zero", 0);
  let next = first;
  const allocate = (extra: NumberValue, index: number): string => {
    if (extra.value < 1 || extra.value > 32) fail("a prefix can grow by 1 to 32 bits", index + 1);
    const length = extended(network, extra);
    const size = sizeOf(bits, length);
    const start = ((next + size - 1n) / size) * size;
    next = start + size;
    if (next > first + sizeOf(bits, prefix)) fail("there is no room left for a subnet", index + 1);
    return `${addressText(start, bits)}/${length}`;
  };
  return stringList(extras.map(allocate));
}

export function networkFunctions(): Definitions {
  return {
    cidrcontains: onText(
      (outerText, innerText) => {
        const [outer, inner] = [parseNetwork(outerText), parseNetwork(innerText, true)];
        if (outer.bits !== inner.bits) fail("one address is IPv4 and the other IPv6");
        return inner.prefix >= outer.prefix && (inner.first ^ outer.first) < sizeOf(outer.bits, outer.prefix);
      },
      BOOL,
      PARSES_ADDRESSES,
    ),
    cidrhost: define([STRING, NUMBER], STRING, host, PARSES_ADDRESSES),
    cidrnetmask: onText(
      (text) => {
        const { bits, prefix } = parseNetwork(text);
        return bits === 32 ? addressText(sizeOf(32, 0) - sizeOf(32, prefix), 32) : fail("only IPv4 has netmasks", 0);
      },
      STRING,
      PARSES_ADDRESSES,
    ),
    cidrsubnet: define([STRING, NUMBER, NUMBER], STRING, subnet, PARSES_ADDRESSES),
    cidrsubnets: define([STRING], STRINGS, subnets, { rest: NUMBER, ...PARSES_ADDRESSES }),
  };
}
