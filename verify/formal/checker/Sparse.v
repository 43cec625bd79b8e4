(** Sparse rows: lists of (column, value), in which the values of a repeated column add up. Rows are
    kept in ascending order, but only speed and completeness depend on that. *)
From Gammacert Require Export Table.

(** * Sums over lists *)

Fixpoint sum_over {A} (items : list A) (f : A -> R) :=
  match items with [] => 0 | x :: items => f x + sum_over items f end.

Section SumOver.
Context {A : Type} (items : list A).

Lemma sum_over_le f g : (forall x, In x items -> f x <= g x) -> sum_over items f <= sum_over items g.
Proof. induction items; cbn; intros H; [lra | apply Rplus_le_compat; auto]. Qed.

Lemma sum_over_eq f g : (forall x, In x items -> f x = g x) -> sum_over items f = sum_over items g.
Proof. induction items; cbn; intros H; [lra | f_equal; auto]. Qed.

Lemma sum_over_zero f : (forall x, In x items -> f x = 0) -> sum_over items f = 0.
Proof. induction items as [| y l IH]; cbn; intros H; [| rewrite IH, H by auto]; lra. Qed.

Lemma sum_over_scale k f : k * sum_over items f = sum_over items (fun x => k * f x).
Proof. induction items; cbn; lra. Qed.

Lemma sum_over_plus f g : sum_over items f + sum_over items g = sum_over items (fun x => f x + g x).
Proof. induction items; cbn; lra. Qed.

Lemma sum_over_map {B} (h : A -> B) f : sum_over (map h items) f = sum_over items (fun x => f (h x)).
Proof. induction items; cbn; lra. Qed.

Lemma sum_over_filter test f :
  sum_over (filter test items) f = sum_over items (fun x => if test x then f x else 0).
Proof. induction items; cbn; [| destruct test; cbn]; lra. Qed.
End SumOver.

(** * Rows with values of any type, which [real] interprets *)

Definition row A := list (nat * A).
Definition unit_vector j : vector := fun i => if same i j then 1 else 0.
Definition dot {A} (real : A -> R) (r : row A) (x : vector) :=
  sum_over r (fun e => real (snd e) * x (fst e)).
Definition entry {A} (real : A -> R) r j := dot real r (unit_vector j).
Definition map_values {A B} (f : nat -> A -> B) (r : row A) : row B :=
  map (fun e => (fst e, f (fst e) (snd e))) r.

(** Compares two linear combinations of sums over one row, pair by pair. *)
Tactic Notation "pairwise" ident(j) ident(v) ident(Hin) :=
  unfold entry, dot, map_values; repeat (rewrite sum_over_map || rewrite sum_over_filter);
  repeat (rewrite sum_over_scale || rewrite sum_over_plus);
  first [apply sum_over_le | apply sum_over_eq | apply sum_over_zero];
  intros (j, v) Hin; unfold unit_vector; cbn [fst snd].

Section Rows.
Context {A : Type} (real : A -> R).

Lemma dot_cons j v r x : dot real ((j, v) :: r) x = real v * x j + dot real r x.
Proof. reflexivity. Qed.

Lemma entry_cons j v r k :
  entry real ((j, v) :: r) k = (if same j k then real v else 0) + entry real r k.
Proof. unfold entry. rewrite dot_cons. unfold unit_vector at 1. destruct same; lra. Qed.

Lemma dot_by_entries n r x : (forall j, (n <= j)%nat -> x j = 0) ->
  dot real r x = sum n (fun j => entry real r j * x j).
Proof.
  intros Hx. induction r as [| (k, v) r IH]; [symmetry; apply sum_zero; intros; cbn; ring |].
  assert (E : sum n (fun j => (if same k j then real v else 0) * x j) = real v * x k).
  { destruct (belowP k n).
    - rewrite (sum_single n k); intros; compare_indices; auto; ring.
    - rewrite sum_zero, Hx; intros; compare_indices; ring || lia. }
  rewrite dot_cons, IH, <- E. termwise j Hj. rewrite entry_cons. ring.
Qed.

(** The row [scale] r + s. *)
Variables (plus : A -> A -> A) (scale : A -> A).
Fixpoint merge (r : row A) : row A -> row A :=
  match r with
  | [] => fun s => s
  | (i, u) :: r' => fix merge_r s :=
      match s with
      | [] => (i, scale u) :: merge r' []
      | (j, v) :: s' =>
          match Nat.compare i j with
          | Eq => (i, plus (scale u) v) :: merge r' s'
          | Lt => (i, scale u) :: merge r' s
          | Gt => (j, v) :: merge_r s'
          end
      end
  end.

Lemma dot_merge k r s x : (forall u v, real (plus u v) = real u + real v) ->
  (forall u, real (scale u) = k * real u) -> dot real (merge r s) x = k * dot real r x + dot real s x.
Proof.
  intros Hplus Hscale. revert s. induction r as [| (i, u) r IHr]; [intros; cbn [merge]; cbn; lra |].
  induction s as [| (j, v) s IHs]; cbn [merge] in *.
  - rewrite !dot_cons, IHr, Hscale. lra.
  - destruct (Nat.compare_spec i j) as [-> | |];
      rewrite dot_cons, ?IHr, ?IHs, ?dot_cons, ?Hplus, ?Hscale; lra.
Qed.

(** * Transposes. The last row goes in first, so the columns come out in ascending order. *)

Definition scatter i (columns : table (row A)) (e : nat * A) :=
  set columns (fst e) ((i, snd e) :: fetch [] columns (fst e)).
Fixpoint scatter_rows n (M : nat -> row A) columns :=
  match n with O => columns | S i => scatter_rows i M (fold_left (scatter i) (M i) columns) end.
Definition transpose (rows columns : nat) M : nat -> row A :=
  fetch [] (scatter_rows rows M (empty [] columns)).

Lemma entry_scatter k r t i j : entry real (fetch [] (fold_left (scatter k) r t) j) i
  = (if same k i then entry real r j else 0) + entry real (fetch [] t j) i.
Proof.
  revert t. induction r as [| (l, v) r IH]; intros t; cbn [fold_left].
  - change (entry real [] j) with 0. destruct same; lra.
  - rewrite IH. unfold scatter. rewrite fetch_set, entry_cons. cbn [fst snd].
    destruct (sameP j l) as [-> |]; rewrite ?entry_cons; compare_indices; lra.
Qed.

Lemma entry_transpose n m M i j :
  entry real (transpose n m M j) i = if below i n then entry real (M i) j else 0.
Proof.
  assert (H : forall t, entry real (fetch [] (scatter_rows n M t) j) i
              = (if below i n then entry real (M i) j else 0) + entry real (fetch [] t j) i).
  { induction n; intros t; cbn [scatter_rows]; rewrite ?IHn, ?entry_scatter;
      compare_indices; subst; lra. }
  unfold transpose. rewrite H, fetch_empty. apply Rplus_0_r.
Qed.
End Rows.

(** * Rows of integers and of rational numbers *)

(** k r + s. This is the inner loop of the factor, where the two rows mostly have the same columns. *)
Fixpoint add_multiple (k : Z) (r s : row Z) :=
  match r, s with
  | (i, u) :: r', (j, v) :: s' =>
      match Nat.compare i j with
      | Eq => let rest := add_multiple k r' s' in (i, k * u + v)%Z :: rest
      | _ => merge Z.add (Z.mul k) r s
      end
  | _, _ => merge Z.add (Z.mul k) r s
  end.
Definition add_rows := merge add (fun x => x).

Lemma dot_add_multiple k r s x : dot IZR (add_multiple k r s) x = IZR k * dot IZR r x + dot IZR s x.
Proof.
  pose proof (fun r s => dot_merge IZR Z.add (Z.mul k) (IZR k) r s x plus_IZR (mult_IZR k)) as Hmerge.
  revert s. induction r as [| (i, u) r IH]; intros [| (j, v) s]; try apply Hmerge. cbn [add_multiple].
  destruct (Nat.compare_spec i j) as [-> | |]; [| apply Hmerge ..].
  rewrite !dot_cons, IH, plus_IZR, mult_IZR. lra.
Qed.

Lemma entry_add_rows r s j : entry Q2R (add_rows r s) j = entry Q2R r j + entry Q2R s j.
Proof. unfold entry, add_rows. rewrite (dot_merge _ _ _ 1); intros; rewrite ?Q2R_add; lra. Qed.

Definition product (r : row Q) (x : nat -> Q) : Q :=
  fold_left (fun s e => add s (snd e * x (fst e))) r 0%Q.

Lemma Q2R_product r x : Q2R (product r x) = dot Q2R r x.
Proof.
  enough (H : forall s, Q2R (fold_left (fun s e => add s (snd e * x (fst e))) r s) = s + dot Q2R r x).
  { unfold product. rewrite H, Q2R_whole. lra. }
  induction r as [| (j, v) r IH]; intros s; cbn [fold_left fst snd]; [cbn; lra |].
  rewrite IH, dot_cons, Q2R_add, Q2R_mult. lra.
Qed.

Definition value_at (r : row Q) j := product (filter (fun e => same (fst e) j) r) (fun _ => 1%Q).

Lemma Q2R_value_at r j : Q2R (value_at r j) = entry Q2R r j.
Proof. unfold value_at. rewrite Q2R_product. pairwise k v Hin. destruct same; lra. Qed.

Definition absolute := map_values (fun _ => Qabs).

Lemma entry_absolute r j : Rabs (entry Q2R r j) <= entry Q2R (absolute r) j.
Proof.
  induction r as [| (k, v) r IH]; [cbn; rewrite Rabs_R0; lra |].
  change (absolute ((k, v) :: r)) with ((k, Qabs v) :: absolute r).
  rewrite !entry_cons, Q2R_abs. destruct same; split_Rabs; lra.
Qed.

Definition common_denominator (r : row Q) := fold_left (fun c e => Z.lcm c (QDen (snd e))) r 1%Z.

(** * Matrices *)

Definition sparse := nat -> row Q.
Definition real_matrix (M : sparse) : matrix := fun i => entry Q2R (M i).
Definition represents n (M : sparse) (B : matrix) := each i < n, each j < n, entry Q2R (M i) j = B i j.

Definition multiply n (M : sparse) (x : nat -> Q) i :=
  product (M i) (fun j => if below j n then x j else 0%Q).

Lemma Q2R_multiply n M x i : Q2R (multiply n M x i) = times n (real_matrix M) x i.
Proof.
  unfold multiply. rewrite Q2R_product, (dot_by_entries _ n).
  - apply sum_eq. intros j Hj. now compare_indices.
  - intros j Hj. compare_indices. apply Q2R_whole.
Qed.
