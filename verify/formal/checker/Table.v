(** Tables with indices as keys. Balance matters only for speed, so there is no invariant. *)
From Gammacert Require Export Basics.

Section Table.
Context {A : Type} (default : A).

Inductive table := Leaf | Node (left : table) (key : nat) (item : A) (right : table).

Fixpoint fetch t k :=
  match t with
  | Leaf => default
  | Node l key x r => match Nat.compare k key with Eq => x | Lt => fetch l k | Gt => fetch r k end
  end.

Fixpoint set t k y :=
  match t with
  | Leaf => Node Leaf k y Leaf
  | Node l key x r =>
      match Nat.compare k key with
      | Eq => Node l key y r
      | Lt => Node (set l k y) key x r
      | Gt => Node l key x (set r k y)
      end
  end.

Lemma fetch_set t k y j : fetch (set t k y) j = if same j k then y else fetch t j.
Proof.
  induction t as [| l IHl key x r IHr]; cbn; [unfold same; now destruct (j ?= k)%nat |].
  destruct (Nat.compare_spec k key); cbn; destruct (Nat.compare_spec j key); auto;
    now compare_indices.
Qed.

(** A balanced table with room for the keys from [low] to [high] - 1. The depth is only fuel. *)
Fixpoint spanning (depth low high : nat) :=
  match depth with
  | S depth =>
      if below low high then let middle := Nat.div2 (low + high) in
        Node (spanning depth low middle) middle default (spanning depth (S middle) high)
      else Leaf
  | O => Leaf
  end.
Definition empty n := spanning n 0 n.

Lemma fetch_empty n k : fetch (empty n) k = default.
Proof.
  enough (H : forall depth low high, fetch (spanning depth low high) k = default) by apply H.
  induction depth; intros; cbn [spanning]; [easy |]. destruct below; cbn [fetch]; [| easy].
  now destruct Nat.compare.
Qed.

Fixpoint fill t k items :=
  match items with [] => t | x :: items => fill (set t k x) (S k) items end.

(** [nth] in logarithmic time. The table is built once, when the list is given. *)
Definition lookup items : nat -> A := fetch (fill (empty (length items)) 0 items).

Lemma lookup_spec items i : lookup items i = nth i items default.
Proof.
  assert (H : forall t k, fetch (fill t k items) i
              = if below i k then fetch t i else nth (i - k) items (fetch t i)).
  { induction items as [| x items IH]; intros t k; cbn [fill].
    - now destruct below, (i - k)%nat.
    - rewrite IH, fetch_set. compare_indices; [easy | now replace (i - k)%nat with O by lia |].
      now replace (i - k)%nat with (S (i - S k)) by lia. }
  unfold lookup. rewrite H, fetch_empty, Nat.sub_0_r. now compare_indices.
Qed.

(** The first n values of f, computed once. *)
Definition tabulate n (f : nat -> A) := lookup (map f (seq 0 n)).

Lemma tabulate_spec n f i : (i < n)%nat -> tabulate n f i = f i.
Proof.
  intros Hi. unfold tabulate.
  rewrite lookup_spec, (nth_indep _ _ (f O)), map_nth, seq_nth; now rewrite ?map_length, ?seq_length.
Qed.

(** * Sums over a table *)

Fixpoint everywhere (test : A -> bool) t :=
  match t with Leaf => true | Node l _ x r => everywhere test l && test x && everywhere test r end.

Variable f : nat -> A -> R.
Hypothesis f_default : forall k, f k default = 0.

Fixpoint total t := match t with Leaf => 0 | Node l key x r => total l + f key x + total r end.

Lemma total_set t k y : total (set t k y) = total t - f k (fetch t k) + f k y.
Proof.
  induction t as [| l IHl key x r IHr]; cbn; [rewrite f_default; lra |].
  destruct (Nat.compare_spec k key) as [-> | |]; cbn; lra.
Qed.

Lemma total_empty n : total (empty n) = 0.
Proof.
  enough (H : forall depth low high, total (spanning depth low high) = 0) by apply H.
  induction depth; intros; cbn [spanning]; [easy |]. destruct below; cbn [total]; [| easy].
  rewrite !IHdepth, f_default. lra.
Qed.

Lemma total_zero test t :
  (forall k x, test x = true -> f k x = 0) -> everywhere test t = true -> total t = 0.
Proof.
  intros H. induction t as [| l IHl key x r IHr]; cbn; [easy |].
  intros ((Hl & Hx)%andb_prop & Hr)%andb_prop. rewrite IHl, IHr, H by assumption. lra.
Qed.
End Table.
Arguments table : clear implicits.
