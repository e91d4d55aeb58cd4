UCLASS()
class UDeckhandAbilities : public UAbilitySystemComponent
{
	GENERATED_BODY()

	void Promote(FGameplayAbilitySpecHandle Handle)
	{
		if (FGameplayAbilitySpec* Spec = FindAbilitySpecFromHandle(Handle))
		{
			Spec->Level++; // expect: not-marked (warning)
		}
	}
	void PromoteAndMark(FGameplayAbilitySpecHandle Handle)
	{
		FGameplayAbilitySpec* Spec = FindAbilitySpecFromHandle(Handle);
		Spec->Level++;
		MarkAbilitySpecDirty(*Spec);
	}
	void MarkACopy(FGameplayAbilitySpecHandle Handle)
	{
		FGameplayAbilitySpec* Spec = FindAbilitySpecFromHandle(Handle);
		Spec->Level++; // expect: not-marked (warning)
		FGameplayAbilitySpec Copy = *Spec;
		MarkAbilitySpecDirty(Copy);
	}
	void Label(FGameplayTag Tag)
	{
		for (FGameplayAbilitySpec& Spec : GetActivatableAbilities())
		{
			Spec.GetDynamicSpecSourceTags().AddTag(Tag); // expect: not-marked (warning)
		}
	}
	void Unlabel(FGameplayTag Tag)
	{
		for (FGameplayAbilitySpec& Spec : ActivatableAbilities.Items)
		{
			Spec.DynamicAbilityTags.RemoveTag(Tag);
			ActivatableAbilities.MarkItemDirty(Spec);
		}
	}
	void Press()
	{
		for (FGameplayAbilitySpec& Spec : ActivatableAbilities.Items)
		{
			Spec.InputPressed = true;
			Spec.SetByCallerTagMagnitudes.Add(Tag, 1.f);
		}
	}
	void AimAndFire(FGameplayAbilitySpecHandle Handle, UObject* Weapon)
	{
		FindAbilitySpecFromHandle(Handle)->SourceObject = Weapon;
		TryActivateAbility(Handle);
	}
	void Grant(TSubclassOf<UGameplayAbility> Kind, FGameplayTag Tag)
	{
		FGameplayAbilitySpec Spec(Kind, 1);
		Spec.GetDynamicSpecSourceTags().AddTag(Tag);
		GiveAbility(Spec);
	}
	FGameplayAbilitySpecHandle Teach(TSubclassOf<UGameplayAbility> Kind) { return GiveAbility(FGameplayAbilitySpec(Kind)); }
	void TeachAtLevel(TSubclassOf<UGameplayAbility> Kind) { FindAbilitySpecFromHandle(Teach(Kind))->Level = 3; }

	void Prolong(FActiveGameplayEffectHandle Handle)
	{
		FActiveGameplayEffect* Effect = const_cast<FActiveGameplayEffect*>(GetActiveGameplayEffect(Handle));
		Effect->Spec.Duration += 5.f; // expect: not-marked (warning)
	}
	void Shorten(FActiveGameplayEffectHandle Handle)
	{
		FActiveGameplayEffect* Effect = ActiveGameplayEffects.GetActiveGameplayEffect(Handle);
		Effect->Spec.SetDuration(1.f, false); // expect: not-marked (warning)
		ActiveGameplayEffects.MarkArrayDirty();
	}
	void Restart(FActiveGameplayEffectHandle Handle)
	{
		FActiveGameplayEffect* Effect = ActiveGameplayEffects.GetActiveGameplayEffect(Handle);
		Effect->StartServerWorldTime = ActiveGameplayEffects.GetServerWorldTime();
		ActiveGameplayEffects.MarkItemDirty(*Effect);
	}
	void KeepLocally(FActiveGameplayEffectHandle Handle)
	{
		FActiveGameplayEffect* Effect = ActiveGameplayEffects.GetActiveGameplayEffect(Handle);
		Effect->StartWorldTime = 0.f;
		Effect->Spec.SetSetByCallerMagnitude(Tag, 1.f);
	}
};

UCLASS()
class ADeckhand : public ACharacter
{
	GENERATED_BODY()
	UPROPERTY() TObjectPtr<UAbilitySystemComponent> Abilities;

	void Train(TSubclassOf<UGameplayAbility> Kind)
	{
		GetAbilitySystemComponent()->FindAbilitySpecFromClass(Kind)->Level = 2; // expect: not-marked (warning)
	}
	void TrainUnderTwoNames(TSubclassOf<UGameplayAbility> Kind)
	{
		FGameplayAbilitySpec* Spec = GetAbilitySystemComponent()->FindAbilitySpecFromClass(Kind);
		Spec->Level = 2;
		Abilities->MarkAbilitySpecDirty(*Spec);
	}
	void Refresh(FActiveGameplayEffectHandle Handle)
	{
		auto& Effects = const_cast<FActiveGameplayEffectsContainer&>(Abilities->GetActiveGameplayEffects());
		auto* Effect = Effects.GetActiveGameplayEffect(Handle);
		Effect->Spec.Duration = 5.f;
		Effects.MarkItemDirty(*Effect);
	}
	void RefreshUnmarked(FActiveGameplayEffectHandle Handle)
	{
		auto& Effects = const_cast<FActiveGameplayEffectsContainer&>(Abilities->GetActiveGameplayEffects());
		Effects.GetActiveGameplayEffect(Handle)->Spec.Duration = 5.f; // expect: not-marked (warning)
	}
};

UCLASS()
class UHaulAbility : public UGameplayAbility
{
	GENERATED_BODY()
	void Tire() { GetCurrentAbilitySpec()->Level--; } // expect: not-marked (warning)
	void TireAndEnd() { GetCurrentAbilitySpec()->Level--; K2_EndAbility(); }
};

UCLASS()
class UCrewAbilities : public UAbilitySystemComponent
{
	GENERATED_BODY()
	void Rank(FGameplayAbilitySpec* Spec) { Spec->Level = 2; } // expect: not-marked (warning)
	void RankAndMark(FGameplayAbilitySpec& Spec) { Spec.Level = 2; MarkAbilitySpecDirty(Spec); }
	void OnGiveAbility(FGameplayAbilitySpec& Spec) override { Spec.InputID = 1; }
};

UCLASS()
class UStormEffects : public UAbilitySystemComponent
{
	GENERATED_BODY()
	void ApplyLate(const FGameplayEffectSpec& Spec, float Elapsed)
	{
		ActiveGameplayEffects.GetActiveGameplayEffect(ApplyGameplayEffectSpecToSelf(Spec))->StartServerWorldTime -= Elapsed;
	}
	void ExtendAndRemove(FActiveGameplayEffectHandle Handle)
	{
		ActiveGameplayEffects.GetActiveGameplayEffect(Handle)->Spec.Duration += 5;
		RemoveActiveGameplayEffect(Handle);
	}
	void ExtendAndRemoveAnother(FActiveGameplayEffectHandle Handle, FActiveGameplayEffectHandle Other)
	{
		ActiveGameplayEffects.GetActiveGameplayEffect(Handle)->Spec.Duration += 5; // expect: not-marked (warning)
		RemoveActiveGameplayEffect(Other);
	}
};
