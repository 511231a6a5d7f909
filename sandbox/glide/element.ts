import type { Field } from '@/sandbox/data/schema';
import { Scriptable } from './realm';

class GlideElementDescriptor extends Scriptable {
  constructor(private readonly field: Field) {
    super();
  }

  getName() {
    return this.field.name;
  }

  getInternalType() {
    return this.field.type;
  }

  getLength() {
    return this.field.maxLength;
  }

  isEncrypted() {
    return this.field.type === 'glide_encrypted';
  }
}

/** One field of a record. It follows the record from row to row. */
export class GlideElement extends Scriptable {
  /** @param entered For money: the code and the amount, as in `EUR;12.5`. */
  constructor(
    private readonly field: Field,
    private readonly value: () => string,
    private readonly entered: () => string,
  ) {
    super();
  }

  override toString() {
    return this.value();
  }

  nil() {
    return this.value() === '';
  }

  getED() {
    return new GlideElementDescriptor(this.field);
  }

  getCurrencyCode() {
    return this.entered().slice(0, 3);
  }

  getCurrencyValue() {
    return this.entered().slice(4);
  }
}
