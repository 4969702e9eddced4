export { canBeResident, decodeInput, inputTemplate } from "./template.ts";
