'use client';

import { createContext, type ReactNode, use, useId } from 'react';
import {
  type Control,
  type ControllerRenderProps,
  type FieldPath,
  type FieldValues,
  useController,
} from 'react-hook-form';
import { cn } from './cn';

interface ControlAttributes {
  id?: string;
  'aria-labelledby'?: string;
  'aria-describedby'?: string;
  'aria-invalid'?: true;
}

const FieldContext = createContext<ControlAttributes>({});

/** Ties a control to the label, hint and error of the `Field` around it. */
export function useFieldAttributes(): ControlAttributes {
  return use(FieldContext);
}

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  optional?: boolean;
  /** Puts the control before its label, as a switch or checkbox wants. */
  inline?: boolean;
  className?: string;
}

export function Field({
  label,
  hint,
  error,
  optional,
  inline,
  className,
  children,
}: FieldProps & { error?: string; children: ReactNode }) {
  const id = useId();
  const attributes: ControlAttributes = {
    id,
    'aria-labelledby': `${id}-label`,
    'aria-describedby': error || hint ? `${id}-notes` : undefined,
    'aria-invalid': error ? true : undefined,
  };
  const control = <FieldContext value={attributes}>{children}</FieldContext>;
  return (
    <div
      className={cn(
        'grid min-w-0 content-start',
        inline ? 'grid-cols-[auto_1fr] items-center gap-x-2.5' : 'grid-cols-1 gap-1.5',
        className,
      )}
    >
      {inline && control}
      <div className="flex items-baseline justify-between gap-2">
        <label id={`${id}-label`} htmlFor={id} className="font-medium">
          {label}
        </label>
        {optional && <span className="text-xs text-muted">Optional</span>}
      </div>
      {!inline && control}
      {(error || hint) && (
        <div id={`${id}-notes`} className={cn('text-xs', inline && 'col-start-2')}>
          {error && (
            <p role="alert" className="text-bad">
              {error}
            </p>
          )}
          {hint && <p className="text-muted">{hint}</p>}
        </div>
      )}
    </div>
  );
}

/** A list or object reports its faults on its members, so look there too. */
export function firstMessage(error: unknown): string | undefined {
  if (typeof error !== 'object' || error === null) return undefined;
  if ('message' in error && typeof error.message === 'string') return error.message;
  return Object.values(error).map(firstMessage).find(Boolean);
}

/** A `Field` bound to react-hook-form. Every control here accepts `{...field}`. */
export function FormField<Values extends FieldValues, Name extends FieldPath<Values>, Output>({
  control,
  name,
  children,
  ...props
}: FieldProps & {
  control: Control<Values, unknown, Output>;
  name: Name;
  children: (field: ControllerRenderProps<Values, Name>) => ReactNode;
}) {
  const { field, fieldState } = useController({ control, name });
  return (
    <Field {...props} error={firstMessage(fieldState.error)}>
      {children(field)}
    </Field>
  );
}

/** One titled part of a long form, with its explanation beside it. */
export function FormSection({
  title,
  description,
  children,
}: {
  title: string;
  description?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className="grid grid-cols-1 gap-x-10 gap-y-4 border-t py-6 lg:grid-cols-[15rem_minmax(0,1fr)]">
      <div>
        <h2 className="text-base font-semibold">{title}</h2>
        {description && <p className="mt-1 text-muted">{description}</p>}
      </div>
      <div className="grid max-w-2xl grid-cols-1 content-start gap-4">{children}</div>
    </section>
  );
}

/** A long form's buttons, which stay in view as it scrolls. */
export function FormActions({ children }: { children: ReactNode }) {
  return (
    <div className="sticky bottom-0 z-10 flex flex-wrap items-center justify-end gap-2 border-t bg-surface py-3">
      {children}
    </div>
  );
}
