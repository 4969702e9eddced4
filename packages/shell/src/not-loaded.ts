/** Interrupts an analysis, which can start again once `loading` is done. */
export class NotLoaded {
  readonly loading: Promise<unknown>;
  constructor(loading: Promise<unknown>) {
    this.loading = loading;
  }
}
