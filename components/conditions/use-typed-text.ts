'use client';

import { type ChangeEvent, useState } from 'react';

/**
 * Binds a text box to a value that tidies what is typed. The box keeps the text as typed, with
 * its trailing space or comma, for as long as that still gives the value.
 */
export function useTypedText<Value>(
  value: Value,
  onChange: (value: Value) => void,
  codec: { show(value: Value): string; read(typed: string): Value },
) {
  const [typed, setTyped] = useState('');
  const shown = codec.show(value);
  return {
    value: codec.show(codec.read(typed)) === shown ? typed : shown,
    onChange({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) {
      setTyped(target.value);
      onChange(codec.read(target.value));
    },
  };
}
