import { namesIn } from "./printed-modules.ts";

// Whatever is declared at the top of the bundle is created, and read from the code cache, on every event. A module that
// is only reached through one other module is declared inside that one, and costs nothing until that one runs.

/** A module's final text. */
export interface Piece {
  /** The names that other modules may use. */
  readonly names: readonly string[];
  /** Up to the start of its deferred statements. */
  readonly head: string;
  readonly tail: string;
  /** Declaring it has no effect, so that can happen later. */
  readonly canMove: boolean;
  /** All of its code is in the deferred part. */
  readonly canHold: boolean;
}

/** For each piece, the pieces that every way to it leads through, the nearest last. */
function dominators(pieces: readonly Piece[]): Map<Piece, readonly Piece[]> {
  const owners = new Map(pieces.flatMap((piece) => piece.names.map((name) => [name, piece])));
  const uses = new Map(
    pieces.map((piece) => [piece, new Set(namesIn(piece.head + piece.tail).flatMap((name) => owners.get(name) ?? []))]),
  );
  const found = new Map<Piece, readonly Piece[]>(pieces.filter(({ canMove }) => !canMove).map((piece) => [piece, []]));
  const pending = [...found.keys()];
  for (const user of pending) {
    const way = [...(found.get(user) ?? []), user];
    for (const used of uses.get(user) ?? []) {
      const known = found.get(used);
      const common = known?.filter((piece) => way.includes(piece)) ?? way;
      if (common.length === known?.length) continue;
      found.set(used, common);
      pending.push(used);
    }
  }
  return found;
}

/** Joins the pieces, each as deep inside the others as its users allow. */
export function nested(pieces: readonly Piece[]): string {
  const ways = dominators(pieces);
  const hosts = new Map(pieces.map((piece) => [piece, ways.get(piece)?.findLast(({ canHold }) => canHold)]));
  const inside = (host: Piece | undefined): string =>
    pieces
      .filter((piece) => hosts.get(piece) === host)
      .map((piece) => piece.head + inside(piece) + piece.tail)
      .join("");
  return inside(undefined);
}
