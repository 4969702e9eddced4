import * as z from "zod/mini";

/** Keeps unknown fields at run time, while its type still catches a misspelt one. */
export function open<Shape extends z.core.$ZodShape>(shape: Shape): z.ZodMiniObject<Shape> {
  return z.looseObject(shape) as unknown as z.ZodMiniObject<Shape>;
}

export type OpenEnum<Known extends string> = Known | (string & Record<never, never>);

/** Any string. The known values are offered by editors and listed in the JSON Schema. */
export function oneOf<const Known extends string>(...known: Known[]): z.ZodMiniType<OpenEnum<Known>> {
  return z.string().register(z.globalRegistry, { examples: known });
}

export const text = z.string();
export const number = z.number();
export const flag = z.boolean();
export const texts = z.array(text);
const record = z.record(text, z.unknown());
export const maybeText = z.optional(text);
export const maybeNumber = z.optional(number);
export const maybeFlag = z.optional(flag);
export const maybeTexts = z.optional(texts);
export const maybeRecord = z.optional(record);
