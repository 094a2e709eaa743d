import { formatRange, loadModule, textOf, walkModule } from "tftree";

walkModule(loadModule("infra/prod/modules/app"), {
  reference(reference, blocks, { part, attribute }) {
    console.log(`${formatRange(reference)}: ${attribute.name} of ${part.address} uses ${textOf(reference)}`);
  },
});
