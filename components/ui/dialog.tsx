'use client';

import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { Button } from './button';
import { cn } from './cn';
import { ErrorNotice } from './notice';

const centred = 'inset-x-4 top-[8dvh] mx-auto max-h-[88dvh] animate-rise rounded-xl border';

const placements = {
  center: `${centred} max-w-md`,
  wide: `${centred} max-w-2xl`,
  right: 'inset-y-0 right-0 w-full max-w-xl border-l',
  left: 'inset-y-0 left-0 w-72 border-r',
};

export interface DialogProps {
  title: string;
  description?: ReactNode;
  /** At a side, it is a drawer. */
  placement?: keyof typeof placements;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered, so its form starts afresh each time. */
export function Dialog({
  title,
  description,
  placement = 'center',
  onClose,
  children,
}: DialogProps) {
  // Radix returns the focus only to a trigger of its own.
  const [opener] = useState(() => {
    const focused = document.activeElement;
    const menuButton = focused?.closest('[role=menu]')?.getAttribute('aria-labelledby');
    return menuButton ? document.getElementById(menuButton) : focused;
  });
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-black/35 dark:bg-black/60" />
        <Radix.Content
          {...(description ? {} : { 'aria-describedby': undefined })}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          className={cn(
            'fixed z-40 overflow-y-auto bg-raised p-5 shadow-2xl outline-none',
            placements[placement],
          )}
        >
          <div className="mb-4 pr-8 wrap-anywhere">
            <Radix.Title className="text-lg font-semibold">{title}</Radix.Title>
            {description && (
              <Radix.Description className="mt-1 text-muted">{description}</Radix.Description>
            )}
          </div>
          {children}
          <Radix.Close asChild>
            <Button
              variant="ghost"
              size="icon"
              icon={X}
              aria-label="Close"
              className="absolute top-4 right-3"
            />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** A dialog's closing row: a way out, then its own buttons. */
export function DialogActions({
  dismiss = 'Cancel',
  children,
}: {
  dismiss?: string;
  children?: ReactNode;
}) {
  return (
    <div className="flex justify-end gap-2 pt-1">
      <Radix.Close asChild>
        <Button>{dismiss}</Button>
      </Radix.Close>
      {children}
    </div>
  );
}

/** Asks before something that cannot be undone. It stays open, with the cause, if that fails. */
export function Confirm({
  action,
  dismiss,
  disabledReason,
  onConfirm,
  children,
  ...dialog
}: Omit<DialogProps, 'children' | 'placement'> & {
  action: string;
  dismiss?: string;
  disabledReason?: string;
  onConfirm: () => Promise<unknown>;
  children?: ReactNode;
}) {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<unknown>();
  const confirm = () => {
    setBusy(true);
    onConfirm()
      .then(dialog.onClose, setError)
      .finally(() => setBusy(false));
  };
  return (
    <Dialog {...dialog}>
      <div className="grid grid-cols-1 gap-4">
        {children}
        <ErrorNotice error={error} />
        <DialogActions dismiss={dismiss}>
          <Button variant="danger" busy={busy} disabledReason={disabledReason} onClick={confirm}>
            {action}
          </Button>
        </DialogActions>
      </div>
    </Dialog>
  );
}
