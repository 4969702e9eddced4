// A decision is checked without zod, so this loads on demand.
export { outputSchema } from "@hooks/protocol/output";
