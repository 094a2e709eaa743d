import { formatFloor, languageFloor, loadConfig } from "tftree";

const floor = languageFloor(loadConfig("infra/prod"));
console.log(floor.otherEngine.loads); // true
process.stdout.write(formatFloor(floor));
