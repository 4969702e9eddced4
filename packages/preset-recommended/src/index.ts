import { definePreset } from "@hooks/core";
import rmGuard from "@hooks/rm-guard";

export default definePreset({
  name: "recommended",
  handlers: [rmGuard()],
});
